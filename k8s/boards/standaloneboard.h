#pragma once

#include "base/json.h"
#include "models/domain/board.h"
#include "models/domain/clusterfacts.h"

#include <QHash>

namespace gpuperch::k8s {

/// What exists in the namespace. A list that could not be read is empty.
struct BoardFacts
{
    ClusterFacts cluster;
    QHash<QString, Json> jobs; ///< Those that are sources, by name.
    QList<Json> pods;
    QList<Json> services;
    QList<Json> volumes; ///< The cluster's PersistentVolumes.
};

/// The Job that serves a TensorBoard over `spec`'s sources until it expires. Pure; equal boards get equal names.
[[nodiscard]] Result<Json> standaloneBoard(const BoardSpec &spec, const BoardFacts &facts);

} // namespace gpuperch::k8s
