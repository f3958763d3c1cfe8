#pragma once

#include "k8s/objects/devicerecords.h"
#include "models/domain/fleetview.h"

namespace gpuperch::k8s {

struct DeviceRecords
{
    std::vector<const DeviceSliceRecord *> slices;
    std::vector<const DeviceClaimRecord *> claims; ///< Those of all namespaces, with the templates.
    std::vector<const DeviceClassRecord *> classes;
};

/// Enters DRA's accelerators into `view` as resources of its nodes and requests of its pods, so that they are counted
/// and forecast like any other. The nodes' `used` must be set already.
void addDevicePools(FleetView &view, const DeviceRecords &records);

} // namespace gpuperch::k8s
