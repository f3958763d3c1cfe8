#pragma once

#include "models/domain/nodes.h"

namespace gpuperch::k8s {

class Cache;

/// Reads the nodes. `cache` must outlive it.
class KubeNodes final : public Nodes
{
public:
    explicit KubeNodes(Cache &cache) : m_cache(cache) {}

    void watchNodes(QObject *owner, std::function<void(const Listing<NodeState> &)> show) override;
    void listPods(const QString &node, bool readsVolumes, QObject *owner, Callback<QList<NodePod>> done) override;
    void fetchNeeds(const JobRef &job, QObject *owner, Callback<QList<PodGroupNeeds>> done) override;

private:
    Cache &m_cache;
};

} // namespace gpuperch::k8s
