#pragma once

#include "models/submit/clusterfacts.h"
#include "models/volumes/filesession.h"

#include <QJsonObject>

// A claim's files are reached through a small Job that mounts it. The Job reads its standard input and ends with that,
// so it goes when its client does, however that happens.

namespace gpuperch::k8s {

inline constexpr auto helperRoot = "/volume"_L1;

/// Pure. `pods` are those of the namespace; `nodes` may be empty, for a user who may not list them.
[[nodiscard]] Result<QJsonObject> filesHelper(const FilePlace &claim, const ClusterFacts &facts,
                                              const QList<QJsonObject> &pods, const QList<QJsonObject> &nodes);

/// Whether any of `pods`, other than a helper, uses or has used the claim.
[[nodiscard]] bool hasJobOn(const QString &claim, const QList<QJsonObject> &pods);

} // namespace gpuperch::k8s
