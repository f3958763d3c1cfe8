#pragma once

#include "k8s/creation/gathering.h"

namespace gpuperch::k8s {

/// Finds out what has been added to the cluster: queues, gang schedulers, DRA, an autoscaler and rules of admission.
void gatherAddOns(Gathering &into);

} // namespace gpuperch::k8s
