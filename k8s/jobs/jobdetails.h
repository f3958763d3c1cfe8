#pragma once

#include "models/jobs/job.h"

namespace gpuperch::k8s {

/// The server's replies about a Job. A list that could not be read, or is not needed, is empty bytes.
struct JobReplies
{
    QByteArray job;
    QByteArray pods;
    QByteArray warnings;
    QByteArray group; ///< The Jobs of all its roles.
};

[[nodiscard]] JobDetails jobDetails(const JobReplies &replies);

} // namespace gpuperch::k8s
