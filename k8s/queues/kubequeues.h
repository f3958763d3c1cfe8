#pragma once

#include "models/cluster.h"

namespace gpuperch::k8s {

class ApiClient;
class Worker;

/// ResourceQuotas and the queues of Kueue and KAI. Only Kueue's can be controlled.
class KubeQueues final : public Queues, public QueueControl
{
public:
    KubeQueues(ApiClient &client, Worker &worker) : m_client(client), m_worker(worker) {}

    void watchQueues(const QString &nameSpace, QObject *owner, std::function<void(const QueueView &)> show) override;
    void setHeld(const Queue &queue, bool isHeld, QObject *owner, Callback<void> done) override;
    void setPriority(const Waiter &waiter, const Priority &priority, QObject *owner, Callback<void> done) override;

private:
    ApiClient &m_client;
    Worker &m_worker;
};

} // namespace gpuperch::k8s
