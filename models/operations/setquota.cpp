#include "models/operations/setquota.h"

#include "base/steps.h"

namespace gpuperch {

namespace {

// Each takes a request, and those far down a line will not start anyway.
constexpr qsizetype mostWaitersRead = 50;

} // namespace

void fetchWaitersNeeds(Cluster &cluster, const QuotaChange &change, const NeedsByJob &known, QObject *owner,
                       const std::function<void(const NeedsByJob &)> &done)
{
    const auto needs = std::make_shared<NeedsByJob>(known);
    const auto readOne = [needs, owner, nodes = cluster.nodes()](const WaiterOutlook &outlook,
                                                                 const Callback<void> &next) {
        const JobRef &job = outlook.waiter.job;
        if (!nodes || needs->contains(job.id)) {
            next({});
            return;
        }
        nodes->fetchNeeds(job, owner, [needs, id = job.id, next](const Result<QList<PodGroupNeeds>> &groups) {
            needs->insert(id, groups.value_or(QList<PodGroupNeeds>()));
            next({});
        });
    };
    forEachInTurn(change.outlooks.mid(0, mostWaitersRead), owner, readOne,
                  [needs, done](const Result<void> &) { done(*needs); });
}

void applyQuotaChange(QuotaControl &control, const QuotaChange &change, QObject *owner,
                      const Callback<QStringList> &done)
{
    // ResourceQuotas go first, since a queue's change may touch a second number, which undoing would not restore.
    QList<GpuLimit> limits = change.limits;
    std::ranges::stable_sort(limits, {}, &GpuLimit::kind);
    const qint64 gpus = change.request.gpus;
    const auto warnings = std::make_shared<QStringList>();
    auto *steps = new Steps(owner);
    for (const GpuLimit &limit : std::as_const(limits)) {
        steps->add([=, control = &control](const Callback<void> &next) {
            control->setGpus(limit, gpus, steps, [=](const Result<void> &outcome) {
                // A limit that had no number is always the only one that changes.
                if (outcome && limit.gpus) {
                    GpuLimit changed = limit;
                    changed.gpus = gpus;
                    steps->addUndo(std::bind_front(&QuotaControl::setGpus, control, changed, *limit.gpus, steps));
                }
                next(outcome);
            });
        });
    }
    for (const WaiterOutlook &outlook : change.outlooks) {
        if (!outlook.needsRetry)
            continue;
        steps->add([=, control = &control, waiter = outlook.waiter](const Callback<void> &next) {
            control->retry(waiter.job, steps, [=](const Result<void> &outcome) {
                if (!outcome)
                    warnings->append(Tr::tr("%1 now fits, but Kubernetes could not be made to try it at once, so it "
                                            "may take some minutes to start. %2")
                                         .arg(waiter.title(), outcome.error().message));
                next({});
            });
        });
    }
    steps->run([=](const Result<void> &outcome) {
        if (outcome) {
            steps->deleteLater();
            done(*warnings);
            return;
        }
        steps->undo(outcome.error(), [steps, done](const Error &error) {
            steps->deleteLater();
            done(failure(error));
        });
    });
}

} // namespace gpuperch
