#pragma once

#include "base/json.h"
#include "k8s/api/apiclient.h"
#include "k8s/objects/discovery.h"
#include "models/domain/cluster.h"

namespace gpuperch::k8s {

class Cache;

/// Lists, describes and changes jobs on Kubernetes. `client` and `cache` must outlive it.
class KubeJobs final : public Jobs, public JobControl
{
public:
    KubeJobs(ApiClient &client, Cache &cache, QString context);

    void watch(const JobScope &scope, QObject *owner, std::function<void(const JobBatch &)> onBatch) override;
    void describe(const JobRef &job, QObject *owner, Callback<JobDetails> done) override;
    void diagnose(const JobRef &job, QObject *owner, Callback<Job> done) override;
    void watchEvents(const JobRef &job, QObject *owner, std::function<void(const Listing<JobEvent> &)> show) override;
    void remove(const JobRef &job, QObject *owner, Callback<void> done) override;
    void suspend(const JobRef &job, const QString &reason, QObject *owner, Callback<void> done) override;
    void resume(const JobRef &job, QObject *owner, Callback<void> done) override;
    void setLogDir(const JobRef &job, const QString &logDir, const BucketAccess &bucket, QObject *owner,
                   Callback<void> done) override;

private:
    /// Calls `found` with the job's object, or else `fail`.
    void withJob(const JobRef &job, QObject *owner, const std::function<void(const Error &)> &fail,
                 const std::function<void(const Reply &)> &found);
    /// Applies `patch` to all the job's roles. The job itself gets `annotations` in the same request as its patch.
    void patchWithRoles(const JobRef &job, const Reply &object, const Json &patch, const Json &annotations,
                        QObject *owner, const Callback<void> &done);

    ApiClient &m_client;
    Cache &m_cache;
    const QString m_context;
};

} // namespace gpuperch::k8s
