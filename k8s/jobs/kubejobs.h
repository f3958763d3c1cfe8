#pragma once

#include "models/cluster.h"

#include <QThread>

namespace gpuperch::k8s {

class ApiClient;

class KubeJobs final : public Jobs, public JobControl
{
public:
    explicit KubeJobs(ApiClient &client);
    ~KubeJobs() override;

    void watch(const JobScope &scope, QObject *owner, std::function<void(const JobBatch &)> onBatch) override;
    void describe(const JobRef &job, QObject *owner, Callback<JobDetails> done) override;
    void remove(const JobRef &job, QObject *owner, Callback<void> done) override;
    void setLogDir(const JobRef &job, const QString &logDir, QObject *owner, Callback<void> done) override;

private:
    ApiClient &m_client;
    QThread m_worker;
};

[[nodiscard]] Error noSuchJob(const JobRef &job);

} // namespace gpuperch::k8s
