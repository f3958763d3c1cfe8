#pragma once

#include "models/domain/cluster.h"
#include "yarn/submit/planner.h"

namespace gpuperch::yarn {

class ApplicationFeed;
class RestClient;

/// Submits jobs as YARN services, on the main thread. The cluster owns it, its client and its feed.
class YarnSubmitter final : public Submitter
{
public:
    YarnSubmitter(RestClient &client, ApplicationFeed &feed) : m_client(client), m_feed(feed) {}

    [[nodiscard]] const Planner &planner() const override { return yarnPlanner(); }
    void gatherFacts(const QString &nameSpace, QObject *owner, Callback<ClusterFacts> done) override;
    void fetchSpec(const JobRef &job, QObject *owner, Callback<JobSpec> done) override;
    Cancel submit(const Plan &plan, Mode mode, QObject *owner, Callback<SubmitResult> done) override;

private:
    void check(const QString &name, QObject *owner, const Callback<SubmitResult> &done);

    RestClient &m_client;
    ApplicationFeed &m_feed;
};

[[nodiscard]] SiteDefaults yarnDefaults();

} // namespace gpuperch::yarn
