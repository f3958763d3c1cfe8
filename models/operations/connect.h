#pragma once

#include "models/domain/board.h"

namespace gpuperch {

class Cluster;

/// The TensorBoards that show what was asked for.
struct BoardChoice
{
    QList<JobRef> boards;
    QString whyApart; ///< Why each source has its own TensorBoard, if they do not share one.
};

/// Reports one TensorBoard over all of `spec`'s sources, and creates it if need be. A single job has its own. Sources
/// that cannot share a pod get one each, as do jobs on a cluster with no BoardControl, which can show no other source.
void provideBoards(Cluster &cluster, const BoardSpec &spec, QObject *owner, const Callback<BoardChoice> &done);
/// Calls provideBoards() for `jobs`. If they are in several namespaces, each gets its own TensorBoard.
void compareJobs(Cluster &cluster, const QList<JobRef> &jobs, QObject *owner, const Callback<BoardChoice> &done);

} // namespace gpuperch
