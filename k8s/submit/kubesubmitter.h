#pragma once

#include "k8s/planning/planner.h"
#include "models/domain/cluster.h"

namespace gpuperch::k8s {

class ApiClient;

/// Plans and creates jobs on Kubernetes. `client` must outlive it.
class KubeSubmitter final : public Submitter
{
public:
    explicit KubeSubmitter(ApiClient &client) : m_client(client) {}

    [[nodiscard]] const Planner &planner() const override { return kubePlanner(); }
    void gatherFacts(const QString &nameSpace, QObject *owner, Callback<ClusterFacts> done) override;
    void fetchSpec(const JobRef &job, QObject *owner, Callback<JobSpec> done) override;
    Cancel submit(const Plan &plan, Mode mode, QObject *owner, Callback<SubmitResult> done) override;

private:
    ApiClient &m_client;
};

} // namespace gpuperch::k8s
