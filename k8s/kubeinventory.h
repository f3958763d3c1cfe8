#pragma once

#include "k8s/cache/watchgroup.h"
#include "models/domain/cluster.h"

namespace gpuperch::k8s {

class Cache;

/// Watches the lists of TensorBoards, claims and nodes. Each is rebuilt on the worker's thread whenever one of its
/// stores changes. `cache` must outlive it.
class KubeInventory final : public Inventory, public Capacity
{
public:
    KubeInventory(Cache &cache, QString context) : m_cache(cache), m_context(std::move(context)) {}

    void watchBoards(const JobScope &scope, QObject *owner, std::function<void(const Listing<Board> &)> show) override;
    void watchClaims(const JobScope &scope, QObject *owner, std::function<void(const Listing<Claim> &)> show) override;
    void watchFleet(const QString &nameSpace, QObject *owner, std::function<void(const FleetView &)> show) override;

private:
    Cache &m_cache;
    const QString m_context;
};

} // namespace gpuperch::k8s
