#pragma once

#include "models/domain/cluster.h"
#include "models/planning/submitrequest.h"

namespace gpuperch {

/// A request as it was planned, with its namespace and name settled.
struct PlannedRequest
{
    SubmitRequest request;
    ClusterFacts facts;
    Plan plan;
};

using PlanHandler = std::function<void(const PlannedRequest &)>;

/// Submits a request, all or nothing. This is the only way in which the window and the command line create jobs.
///
/// It finds the namespace, gathers the cluster's facts, chooses a name if that is wanted, plans, and has the back end
/// check and create the plan. If another client takes the chosen name first, it chooses again. `onPlanned`, which may
/// be null, sees each plan before anything is done with it. A plan that is not acceptable fails with its worst problem.
///
/// For a run, it first takes a snapshot of the code. Before it creates the jobs, it makes their claim and sends the
/// code where that is needed, which `onProgress` hears of. Both stay if the jobs are then refused.
///
/// The cluster must have a submitter. Keep `owner` alive until `done`, or a clean-up may be cut short.
Submitter::Cancel submit(std::shared_ptr<Cluster> cluster, SubmitRequest request, Submitter::Mode mode, QObject *owner,
                         PlanHandler onPlanned, Callback<SubmitResult> done, WaitHandler onProgress = {});

/// Reads an existing job, and reports the request for a copy of it.
void prepareCopy(Cluster &cluster, const Job &job, QObject *owner, const Callback<SubmitRequest> &done);

} // namespace gpuperch
