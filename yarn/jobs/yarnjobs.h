#pragma once

#include "base/json.h"
#include "models/domain/cluster.h"

namespace gpuperch::yarn {

class ApplicationFeed;
class RestClient;
struct Application;

/// Lists and controls YARN applications as jobs, on the main thread. The cluster owns it, its client and its feed.
class YarnJobs final : public Jobs, public JobControl
{
public:
    YarnJobs(RestClient &client, ApplicationFeed &feed) : m_client(client), m_feed(feed) {}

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
    void setSuspended(const JobRef &job, bool isSuspended, QObject *owner, Callback<void> done);
    [[nodiscard]] Callback<Json> afterChanging(const Application &application, const Callback<void> &done);

    RestClient &m_client;
    ApplicationFeed &m_feed;
};

} // namespace gpuperch::yarn
