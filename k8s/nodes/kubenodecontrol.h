#pragma once

#include "models/domain/nodecontrol.h"

namespace gpuperch::k8s {

class ApiClient;

/// Cordons nodes, and evicts pods through the eviction API. `client` must outlive it.
class KubeNodeControl final : public NodeControl
{
public:
    explicit KubeNodeControl(ApiClient &client) : m_client(client) {}

    void fetchDenials(QObject *owner, Callback<NodeDenials> done) override;
    void setCordoned(const QString &node, bool isCordoned, QObject *owner, Callback<void> done) override;
    void evict(const NodePod &pod, QObject *owner, Callback<QString> done) override;

private:
    ApiClient &m_client;
};

} // namespace gpuperch::k8s
