#pragma once

#include "models/domain/job.h"

namespace gpuperch::k8s {

/// Returns a job's details, given its workload as the server sent it.
[[nodiscard]] JobDetails jobDetails(const QByteArray &workload);

} // namespace gpuperch::k8s
