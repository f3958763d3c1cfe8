#pragma once

#include "base/json.h"
#include "base/result.h"
#include "models/domain/clusterfacts.h"

// What a pod of gpuperch's own must know before it mounts somebody's volume. `pods` are all those of the namespace.

namespace gpuperch::k8s {

/// Those that have a node and mount the claim: the running ones first, then the newest.
[[nodiscard]] QList<Json> podsUsing(const QString &claim, const QList<Json> &pods);
[[nodiscard]] bool isRunning(const Json &pod);

/// The node that the claim is in use on, if it can be used from only one; else empty. Fails if it admits no other pod.
[[nodiscard]] Result<QString> nodeHolding(const ClaimFacts &claim, const QList<Json> &pods);

/// Gives a pod the identity, tolerations and pull secrets of another's spec.
void borrowIdentity(Json &podSpec, const Json &lender);

} // namespace gpuperch::k8s
