#include "models/operations/connect.h"

#include "base/steps.h"
#include "models/domain/cluster.h"

namespace gpuperch {

namespace {

void provideEach(Cluster &cluster, const BoardSpec &spec, const QString &whyApart, QObject *owner,
                 const Callback<BoardChoice> &done)
{
    const auto choice = std::make_shared<BoardChoice>(BoardChoice{{}, whyApart});
    const auto provideOne = [=, &cluster](const BoardSource &source, const Callback<void> &next) {
        const auto take = [=, &cluster](const Result<JobRef> &board) {
            next(board.map([&](const JobRef &found) { choice->boards.append(cluster.qualified(found)); }));
        };
        BoardSpec single = spec;
        single.sources = {source};
        if (source.kind == BoardSource::Job)
            take(JobRef{spec.nameSpace, source.name});
        else
            cluster.boardControl()->create(single, owner, take);
    };
    forEachInTurn(spec.sources, owner, provideOne,
                  [choice, done](const Result<void> &outcome) { done(outcome.map([&choice] { return *choice; })); });
}

} // namespace

void provideBoards(Cluster &cluster, const BoardSpec &spec, QObject *owner, const Callback<BoardChoice> &done)
{
    if (spec.sources.size() == 1) {
        provideEach(cluster, spec, {}, owner, done);
        return;
    }
    if (!cluster.boardControl()) {
        provideEach(cluster, spec,
                    Tr::tr("This kind of cluster cannot compare jobs in one TensorBoard, so each has its own."), owner,
                    done);
        return;
    }
    cluster.boardControl()->create(spec, owner, [=, &cluster](const Result<JobRef> &board) {
        if (board)
            done(BoardChoice{{cluster.qualified(*board)}});
        else if (board.error().kind == Error::Incompatible)
            provideEach(
                cluster, spec,
                Tr::tr("They cannot share one TensorBoard, so each gets its own. %1").arg(board.error().message), owner,
                done);
        else
            done(failure(board.error()));
    });
}

void compareJobs(Cluster &cluster, const QList<JobRef> &jobs, QObject *owner, const Callback<BoardChoice> &done)
{
    BoardSpec spec{jobs.first().nameSpace};
    if (std::ranges::count(jobs, spec.nameSpace, &JobRef::nameSpace) < jobs.size()) {
        const BoardChoice apart{
            jobs, Tr::tr("A pod reads only the volumes of its own namespace, so each job gets its own TensorBoard.")};
        QTimer::singleShot(0, owner, [apart, done] { done(apart); });
        return;
    }
    for (const JobRef &job : jobs)
        spec.sources.append({.name = job.name, .run = job.name});
    std::ranges::sort(spec.sources, {}, &BoardSource::name);
    provideBoards(cluster, spec, owner, done);
}

} // namespace gpuperch
