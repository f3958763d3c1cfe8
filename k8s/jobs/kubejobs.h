#pragma once

#include "k8s/jobs/jobdetails.h"
#include "models/cluster.h"

namespace gpuperch::k8s {

class ApiClient;
class Worker;

class KubeJobs final : public Jobs, public JobControl
{
public:
    KubeJobs(ApiClient &client, Worker &worker, bool mayWrite);

    void watch(const JobScope &scope, QObject *owner, std::function<void(const JobBatch &)> onBatch) override;
    void describe(const JobRef &job, QObject *owner, Callback<JobDetails> done) override;
    void remove(const JobRef &job, QObject *owner, Callback<void> done) override;
    void setLogDir(const JobRef &job, const QString &logDir, const BucketAccess &bucket, QObject *owner,
                   Callback<void> done) override;

private:
    void finishDescription(const JobReplies &replies, QObject *owner, const Callback<JobDetails> &done);

    ApiClient &m_client;
    Worker &m_worker;
    const bool m_mayWrite;
};

[[nodiscard]] Error noSuchJob(const JobRef &job);
/// `error`, from a request for the Job, in the user's terms.
[[nodiscard]] tl::unexpected<Error> failureAbout(const JobRef &job, const Error &error);

} // namespace gpuperch::k8s
