#include "models/boards/comparison.h"

#include "models/cluster.h"

namespace gpuperch {
namespace {

void provideEach(BoardControl &control, BoardSpec rest, BoardChoice choice, QObject *owner,
                 const Callback<BoardChoice> &done)
{
    while (!rest.sources.isEmpty() && rest.sources.first().kind == BoardSource::Job)
        choice.boards.append({rest.nameSpace, rest.sources.takeFirst().name});
    if (rest.sources.isEmpty()) {
        done(choice);
        return;
    }
    BoardSpec single = rest;
    single.sources = {rest.sources.takeFirst()};
    control.create(single, owner, [=, &control](const Result<JobRef> &board) {
        if (board)
            provideEach(control, rest, {choice.boards + QList{*board}, choice.whyApart}, owner, done);
        else
            done(failure(board.error()));
    });
}

} // namespace

void provideBoards(BoardControl &control, const BoardSpec &spec, QObject *owner, const Callback<BoardChoice> &done)
{
    control.create(spec, owner, [=, &control](const Result<JobRef> &board) {
        if (board)
            done(BoardChoice{{*board}});
        else if (board.error().kind == Error::Incompatible && spec.sources.size() > 1)
            provideEach(
                control, spec,
                {{}, Tr::tr("They cannot share one TensorBoard, so each gets its own. %1").arg(board.error().message)},
                owner, done);
        else
            done(failure(board.error()));
    });
}

} // namespace gpuperch
