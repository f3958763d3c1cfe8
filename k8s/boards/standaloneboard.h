#pragma once

#include "models/boards/board.h"
#include "models/submit/clusterfacts.h"

#include <QHash>

namespace gpuperch::k8s {

/// What exists in the namespace. A list that could not be read is empty.
struct BoardFacts
{
    ClusterFacts cluster;
    QHash<QString, QJsonObject> jobs; ///< Those that are sources, by name.
    QList<QJsonObject> pods;
    QList<QJsonObject> services;
    QList<QJsonObject> volumes; ///< The cluster's PersistentVolumes.
};

/// The Job that serves a TensorBoard over `spec`'s sources until it expires. Pure; equal boards get equal names.
[[nodiscard]] Result<QJsonObject> standaloneBoard(const BoardSpec &spec, const BoardFacts &facts);

} // namespace gpuperch::k8s
