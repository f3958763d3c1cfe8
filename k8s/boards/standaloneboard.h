#pragma once

#include "base/json.h"
#include "models/domain/board.h"
#include "models/domain/clusterfacts.h"

#include <QHash>

namespace gpuperch::k8s {

/// The objects that standaloneBoard() plans from. A list that could not be read is empty.
struct BoardFacts
{
    ClusterFacts cluster;
    QHash<QString, Json> jobs; ///< The jobs that are the board's sources, by name.
    QList<Json> pods;
    QList<Json> services;
    QList<Json> volumes; ///< The cluster's PersistentVolumes.
};

/// Returns the Job that serves a TensorBoard over `spec`'s sources until it expires. It does no I/O, and equal boards
/// get equal names.
[[nodiscard]] Result<Json> standaloneBoard(const BoardSpec &spec, const BoardFacts &facts);

} // namespace gpuperch::k8s
