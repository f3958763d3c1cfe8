#pragma once

#include "models/domain/cluster.h"

namespace gpuperch::k8s {

class ApiClient;
class Cache;

/// Watches ResourceQuotas and the queues of Kueue and KAI. Only Kueue's can be controlled. `client` and `cache` must
/// outlive it.
class KubeQueues final : public Queues, public QueueControl
{
public:
    KubeQueues(ApiClient &client, Cache &cache) : m_client(client), m_cache(cache) {}

    void watchQueues(const QString &nameSpace, QObject *owner, std::function<void(const QueueView &)> show) override;
    void setHeld(const Queue &queue, bool isHeld, QObject *owner, Callback<void> done) override;
    void setPriority(const Waiter &waiter, const Priority &priority, QObject *owner, Callback<void> done) override;

private:
    ApiClient &m_client;
    Cache &m_cache;
};

} // namespace gpuperch::k8s
