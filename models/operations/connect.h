#pragma once

#include "models/domain/board.h"

namespace gpuperch {

class Cluster;

/// The TensorBoards that show what was asked for.
struct BoardChoice
{
    QList<JobRef> boards;
    QString whyApart; ///< If there is one for each source instead of one for all.
};

/// Gives one TensorBoard over all of `spec`'s sources, and creates it if need be. A single job has its own. Sources
/// that cannot share a pod get one each, as do jobs on a cluster with no BoardControl, which can show no other source.
void provideBoards(Cluster &cluster, const BoardSpec &spec, QObject *owner, const Callback<BoardChoice> &done);
/// Does the same for jobs, which may be in several namespaces.
void compareJobs(Cluster &cluster, const QList<JobRef> &jobs, QObject *owner, const Callback<BoardChoice> &done);

} // namespace gpuperch
