#include "models/usage/usagereport.h"

#include "base/task.h"
#include "models/rules/capacity/spells.h"
#include "models/usage/periods.h"
#include "models/usage/podmerger.h"
#include "models/usage/usagesums.h"

namespace gpuperch {
namespace {

/// A job that may have had pods which the cluster no longer has.
struct DoubtfulJob
{
    JobPtr job;
    QList<GpuInterval> known; ///< From all sources.
};

bool hitItsLimit(const Job &job)
{
    return job.progress.reason == Reason::DeadlineExceeded;
}

bool mayHaveLostPods(const Job &job)
{
    return job.gpus > 0
           && (job.past.unrecordedTo != 0 || (job.finishedAt != 0 && (job.replicas.isEmpty() || hitItsLimit(job))));
}

/// Calls `take` for each stretch of `period` in which fewer than `gpus` are known to have been held, with the rest.
void forEachShortfall(const Period &period, double gpus, const QList<GpuInterval> &known,
                      const std::function<void(const Period &, double)> &take)
{
    if (period.isEmpty())
        return;
    std::map<qint64, double> changes{{period.from, gpus}, {period.to, -gpus}};
    for (const GpuInterval &interval : known) {
        if (const Period part = period.within({interval.from, interval.to}); !part.isEmpty()) {
            changes[part.from] -= interval.gpus;
            changes[part.to] += interval.gpus;
        }
    }
    forEachLevel(changes, take);
}

// Where somebody watched, a job had exactly the pods that were seen, so only the gaps are in doubt.
void addDoubtfulTime(const DoubtfulJob &doubtful, qint64 now, PodMerger &pods, UsageSums &sums)
{
    using enum UsageSums::Certainty;
    const Job &job = *doubtful.job;
    qint64 knownTo = std::max(job.createdAt, job.past.startedAt);
    for (const GpuInterval &interval : doubtful.known + spellsOf(job, now))
        knownTo = std::max(knownTo, interval.to);
    // A time limit takes the last pods away, whether or not they had a node. Earlier attempts may stay.
    constexpr qint64 longestVerdictDelay = 60;
    const bool lacksPods =
        (job.replicas.isEmpty() || (hitItsLimit(job) && job.finishedAt - knownTo > longestVerdictDelay))
        && job.past.placement != PastUse::Placement::NeverHadNode;
    const bool isSure = !hitItsLimit(job) || job.past.placement == PastUse::Placement::HadNode;
    const Period lost{knownTo, lacksPods ? job.finishedAt : 0};
    const Period unrecorded{job.createdAt,
                            lost.isEmpty() ? job.past.unrecordedTo : std::min(job.past.unrecordedTo, lost.from)};

    PodDay pod{.job = lastingHashOf(job.id), .account = pods.numberOf({job.team(), job.owner})};
    for (const Period &gap : sums.gapsOf(job.team())) {
        forEachShortfall(unrecorded.within(gap), job.gpus, doubtful.known, [&](const Period &part, double gpus) {
            pod.gpus = gpus;
            sums.add(pod, part, AtMost);
        });
        pod.gpus = job.gpus;
        sums.add(pod, lost.within(gap), isSure ? Estimated : AtMost);
    }
}

} // namespace

Result<UsageReport> usageReportOf(const UsageEvidence &evidence, const QList<UsageKey> &keys, const QString &path)
{
    Ledger ledger(path, Ledger::Mode::Read);
    PodMerger pods(evidence, ledger);
    UsageSums sums(evidence, pods, keys);
    QHash<qint64, DoubtfulJob> doubtful;
    for (const JobPtr &job : evidence.jobs) {
        if (mayHaveLostPods(*job))
            doubtful.insert(lastingHashOf(job->id), {job});
    }
    for (qint64 day = evidence.period.from / secondsPerDay; day * secondsPerDay < evidence.period.to; ++day) {
        if (const Result<void> goesOn = checkForInterruption(); !goesOn)
            return failure(goesOn.error());
        for (const PodDay &pod : pods.podsOn(day)) {
            const Period held{std::max(pod.startedAt, day * secondsPerDay), pod.endedAt};
            sums.add(pod, held);
            if (const auto job = doubtful.find(pod.job); job != doubtful.end())
                job->known.append({held.from, held.to, pod.gpus});
        }
    }
    for (const DoubtfulJob &job : std::as_const(doubtful))
        addDoubtfulTime(job, evidence.now, pods, sums);

    UsageReport report{.period = evidence.period,
                       .keys = keys,
                       .unobserved = sums.gapsOf(evidence.team),
                       .currency = evidence.prices.currency(),
                       .hasPrices = !evidence.prices.isEmpty(),
                       .notes = evidence.notes,
                       .faults = evidence.faults};
    sums.finish(report);
    if (!ledger.status())
        report.faults.append(ledger.status().error());
    return report;
}

} // namespace gpuperch
