#pragma once

#include "base/json.h"
#include "base/result.h"
#include "models/domain/clusterfacts.h"

// What a pod of gpuperch's own must know before it mounts somebody's volume. `pods` are all those of the namespace.

namespace gpuperch::k8s {

/// Returns the pods that have a node and mount the claim: the running ones first, then the newest.
[[nodiscard]] QList<Json> podsUsing(const QString &claim, const QList<Json> &pods);
[[nodiscard]] bool isRunning(const Json &pod);

/// Returns the node that the claim is in use on if only one node can use it, or else an empty string. Fails if the
/// claim admits no other pod.
[[nodiscard]] Result<QString> nodeHolding(const ClaimFacts &claim, const QList<Json> &pods);

/// Copies the identity, tolerations and pull secrets of the pod spec `lender` to `podSpec`.
void borrowIdentity(Json &podSpec, const Json &lender);

} // namespace gpuperch::k8s
