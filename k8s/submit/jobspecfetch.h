#pragma once

#include "base/json.h"
#include "k8s/api/apireader.h"
#include "models/domain/job.h"
#include "models/domain/jobspec.h"

namespace gpuperch::k8s {

/// Implements Submitter::recall() for Kubernetes.
void fetchJobSpec(ApiReader &reader, const JobRef &job, QObject *owner, const Callback<JobSpec> &done);

/// Returns the spec for a copy of `objects`, which are a workload as the server has it and then what it owns.
[[nodiscard]] JobSpec recalledFrom(const QList<Json> &objects);

} // namespace gpuperch::k8s
