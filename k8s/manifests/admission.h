#pragma once

#include "k8s/manifests/facts.h"

namespace gpuperch::k8s {

// Admission changes a pod as it is created, and not its template: it adds default amounts, tolerations, node selectors
// and sidecars. Two trial pods in a dry run show what a namespace gets.

/// Returns a pod that says as little as it can.
[[nodiscard]] Json probePod(bool hasGpu, bool isRestricted);
/// Returns the reference that the real pods of `workload` will have to it, since a policy may refuse pods with no
/// owner.
[[nodiscard]] Json trialOwnerOf(const Json &workload);

/// Adds to a pod's template what admission added to the trial pods.
void applyAdmission(Json &pod, const AdmittedPods &admitted);
/// Returns the name of the service mesh whose proxy admission adds, or an empty string.
[[nodiscard]] QString meshIn(const AdmittedPods &admitted);

} // namespace gpuperch::k8s
