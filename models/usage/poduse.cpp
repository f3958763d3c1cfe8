#include "models/usage/poduse.h"

#include "models/domain/cluster.h"

#include <QCryptographicHash>
#include <QTimer>
#include <QtEndian>

namespace gpuperch {
namespace {

// The earliest pod that is still known need not be the first that the job had.
bool knowsFirstPod(const Job &job)
{
    const PastUse &past = job.past;
    // A Deployment and its like replace their pods without a trace.
    const bool runsToAnEnd = past.startedAt != 0 || job.canBeSuspended || hasEnded(job.progress.state);
    const bool keptFailedPod =
        std::ranges::any_of(job.replicas, [](const Replica &each) { return each.progress.state == JobState::Failed; });
    return job.createdAt != 0 && past.unrecordedTo == 0
           && (!past.intervals.isEmpty() || (runsToAnEnd && (!past.wasInterrupted || keptFailedPod)));
}

} // namespace

QList<PodUse> podUsesOf(const Job &job)
{
    QList<PodUse> uses;
    const auto add = [&](const QString &pod, const Period &period, double gpus) -> PodUse & {
        return uses.emplace_back(
            PodUse{.team = job.team(), .pod = pod, .job = job.id, .owner = job.owner, .period = period, .gpus = gpus});
    };
    for (const Replica &replica : job.replicas) {
        // YARN gives no container's end. A pod that outlives its job, though, still holds its GPUs.
        const qint64 jobsEnd = hasEnded(replica.progress.state) ? job.finishedAt : 0;
        if (replica.startedAt > 0 && replica.gpus > 0)
            add(replica.name, {replica.startedAt, replica.endedAt != 0 ? replica.endedAt : jobsEnd}, replica.gpus)
                .node = replica.node;
    }
    QHash<qint64, int> countByStart;
    for (const GpuInterval &interval : job.past.intervals)
        add(job.id + u'#' + QString::number(++countByStart[interval.from]),
            {std::max(interval.from, job.createdAt), interval.to}, interval.gpus)
            .isFromSuspension = true;
    if (!uses.isEmpty() && knowsFirstPod(job)) {
        PodUse &first = *std::ranges::min_element(uses, {}, [](const PodUse &use) { return use.period.from; });
        first.waited = Period{job.createdAt, first.period.from}.seconds();
    }
    return uses;
}

qint64 lastingHashOf(const QString &text)
{
    const QByteArray digest = QCryptographicHash::hash(text.toUtf8(), QCryptographicHash::Sha1);
    return std::max<qint64>(static_cast<qint64>(qFromBigEndian<quint64>(digest.constData()) >> 1U), 1);
}

void forEachDayOf(const PodUse &use, const Period &period, const std::function<void(qint64, const PodDay &)> &take)
{
    const Period wanted = use.period.within(period);
    if (wanted.isEmpty())
        return;
    const qint64 pod = lastingHashOf(use.team + u'/' + use.pod) * (use.isFromSuspension ? -1 : 1);
    const qint64 job = lastingHashOf(use.job);
    for (qint64 day = wanted.from / secondsPerDay; day * secondsPerDay < wanted.to; ++day) {
        const Period onDay = use.period.within(periodOfDay(day));
        PodDay part{pod, job, use.period.from, onDay.to, use.gpus};
        part.waited = onDay.from == use.period.from ? use.waited.value_or(-1) : -1;
        for (const Activity &activity : use.activity) {
            if (const qint64 seconds = activity.period.within(onDay).seconds(); seconds > 0) {
                const double share = static_cast<double>(seconds) / static_cast<double>(activity.period.seconds());
                part.busy += share * activity.busy;
                part.idle += share * activity.idle;
            }
        }
        take(day, part);
    }
}

void identifyCluster(Cluster &cluster, QObject *owner, const Callback<ClusterIdentity> &done)
{
    if (UsageHistory *history = cluster.usageHistory())
        history->identify(owner, done);
    else
        QTimer::singleShot(0, owner, [done, address = cluster.context()] { done(ClusterIdentity{address}); });
}

} // namespace gpuperch
