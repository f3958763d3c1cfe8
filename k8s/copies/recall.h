#pragma once

#include "k8s/api/apiclient.h"
#include "models/jobs/job.h"
#include "models/submit/jobspec.h"

namespace gpuperch::k8s {

/// Submitter::recall().
void recallJob(ApiClient &client, const JobRef &job, QObject *owner, const Callback<JobSpec> &done);

/// The spec of a copy of `objects`: a workload as the server has it, and then what it owns.
[[nodiscard]] JobSpec recalledFrom(const QList<QJsonObject> &objects);

} // namespace gpuperch::k8s
