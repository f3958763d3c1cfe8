#pragma once

#include "base/json.h"
#include "models/domain/clusterfacts.h"
#include "models/domain/filesession.h"

// A claim's files are reached through a small Job that mounts it. The Job reads its standard input and ends with that,
// so it goes when its client does, however that happens.

namespace gpuperch::k8s {

inline constexpr auto helperRoot = "/volume"_L1;

/// Returns the helper Job for a claim, without I/O. `pods` are those of the namespace. `nodes` may be empty, for a user
/// who may not list them.
[[nodiscard]] Result<Json> filesHelper(const FilePlace &claim, const ClusterFacts &facts, const QList<Json> &pods,
                                       const QList<Json> &nodes);

/// Returns whether any of `pods`, other than a helper, uses or has used the claim.
[[nodiscard]] bool hasJobOn(const QString &claim, const QList<Json> &pods);

} // namespace gpuperch::k8s
