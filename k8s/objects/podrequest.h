#pragma once

#include "k8s/api/jsonview.h"
#include "models/domain/fleetview.h"
#include "models/domain/job.h"

namespace gpuperch::k8s {

/// Returns what the scheduler reserves for a pod or template. Init containers run one at a time, but sidecars stay.
[[nodiscard]] Amounts requestsOf(const JsonView &podSpec);
[[nodiscard]] double gpusOf(const JsonView &podSpec);
[[nodiscard]] double gpusIn(const Amounts &amounts);

/// The accelerators that a pod asks for, apart from the devices that it claims.
struct GpuRequest
{
    double gpus = 0;
    GpuParts parts;

    [[nodiscard]] bool isEmpty() const { return gpus == 0 && parts.isEmpty(); }
    void addTo(Job &row, double podCount) const;
};

[[nodiscard]] GpuRequest gpuRequestIn(const Amounts &amounts);
/// Returns the request of a pod or template, with the shares that its annotations ask of Run:ai or KAI.
[[nodiscard]] GpuRequest gpuRequestOf(const JsonView &pod);
/// Returns the fraction of a GPU that a pod's annotations ask for, over all its devices.
[[nodiscard]] double gpuFractionOf(const JsonView &pod);
/// Returns whether a pod or template asks for accelerators, or claims devices that may be some.
[[nodiscard]] bool mayUseGpus(const JsonView &pod);

[[nodiscard]] PodNeeds needsOf(const JsonView &podSpec);

/// Parses a map of quantities, such as a node's allocatable resources.
[[nodiscard]] Amounts amountsOf(const JsonView &quantities);
[[nodiscard]] QList<AntiAffinity> antiAffinitiesOf(const JsonView &pod);

} // namespace gpuperch::k8s
