#pragma once

#include "models/domain/quotacontrol.h"

namespace gpuperch::k8s {

class ApiClient;

/// Changes the GPUs of ResourceQuotas, Kueue's ClusterQueues and KAI's queues. `client` must outlive it.
class KubeQuotas final : public QuotaControl
{
public:
    explicit KubeQuotas(ApiClient &client) : m_client(client) {}

    void fetchDenial(const GpuLimit &limit, QObject *owner, Callback<QString> done) override;
    void setGpus(const GpuLimit &limit, qint64 gpus, QObject *owner, Callback<void> done) override;
    void retry(const JobRef &job, QObject *owner, Callback<void> done) override;

private:
    void create(const GpuLimit &limit, qint64 gpus, QObject *owner, const Callback<void> &done);
    void patch(const QString &path, const GpuLimit &limit, qint64 gpus, int attemptsLeft, QObject *owner,
               const Callback<void> &done);
    void awaitEnforcement(const GpuLimit &limit, int attemptsLeft, QObject *owner, const Callback<void> &done);

    ApiClient &m_client;
};

} // namespace gpuperch::k8s
