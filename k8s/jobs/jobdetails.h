#pragma once

#include "models/jobs/job.h"

namespace gpuperch::k8s {

/// From the server's replies for a Job, the list of its pods and the list of warnings. Either list may be empty
/// bytes, for one that could not be read.
[[nodiscard]] JobDetails jobDetails(const QByteArray &job, const QByteArray &podList, const QByteArray &eventList);

} // namespace gpuperch::k8s
