#pragma once

#include "models/domain/job.h"

namespace gpuperch::k8s {

/// From the server's reply with the workload.
[[nodiscard]] JobDetails jobDetails(const QByteArray &workload);

} // namespace gpuperch::k8s
