#pragma once

#include "models/boards/board.h"

namespace gpuperch {

class BoardControl;

/// The TensorBoards that show what was asked for.
struct BoardChoice
{
    QList<JobRef> boards;
    QString whyApart; ///< If there is one for each source instead of one for all.
};

/// One TensorBoard over all of `spec`'s sources or, where they cannot share a pod, one for each.
void provideBoards(BoardControl &control, const BoardSpec &spec, QObject *owner, const Callback<BoardChoice> &done);

} // namespace gpuperch
