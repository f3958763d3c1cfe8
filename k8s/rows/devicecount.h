#pragma once

#include "k8s/objects/devicerecords.h"
#include "k8s/objects/records.h"

#include <QHash>

namespace gpuperch::k8s {

/// What the ResourceClaims and ResourceClaimTemplates of a scope say about accelerators.
struct DeviceClaims
{
    QHash<QString, Amounts> requests; ///< By DeviceClaimRecord::key.
    QHash<QString, double> gpusByPod; ///< By uid. A claim that several pods share counts for the first.

    void add(const DeviceClaimRecord &claim);
    bool operator==(const DeviceClaims &) const = default;
};

/// Adds the accelerators that a job and its pods claim through DRA to its row and replicas.
void addClaimedDevices(Job &row, const JobRecord &job, const std::vector<const PodRecord *> &pods,
                       const DeviceClaims &claims);

} // namespace gpuperch::k8s
