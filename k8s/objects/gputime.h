#pragma once

#include "base/json.h"
#include "k8s/objects/records.h"

// Suspending deletes a job's pods, and with them the only evidence of its GPU time. So that time is written on the job
// as it is suspended (docs/formats.md).

namespace gpuperch::k8s {

[[nodiscard]] PastUse pastUseOf(const JsonView &job, const WorkloadKind &kind);

/// Returns the annotation for a job that is about to be suspended. `row` is the job with its pods.
[[nodiscard]] QString gpuTimeRecord(const Json &job, const Job &row, qint64 now);

} // namespace gpuperch::k8s
