#include "models/usage/podtally.h"

#include "models/rules/capacity/spells.h"
#include "models/rules/utilisation/uselog.h"

namespace gpuperch {
namespace {

// News of a pod's end is late by no more than this, since a silent watch is given up sooner.
constexpr qint64 longestNewsDelay = 90;

QHash<std::pair<QString, qint64>, PodUse> usesByPodAndStart(const JobPtr &job)
{
    QHash<std::pair<QString, qint64>, PodUse> uses;
    for (const PodUse &use : job ? podUsesOf(*job) : QList<PodUse>()) {
        // A full record has joined its oldest intervals, which would then be stored both apart and together.
        if (!use.isFromSuspension || job->past.intervals.size() < maxRecordedIntervals)
            uses.insert({use.pod, use.period.from}, use);
    }
    return uses;
}

} // namespace

void PodTally::note(const JobChange &change, qint64 seenUntil, qint64 now)
{
    const auto before = usesByPodAndStart(change.before);
    const auto after = usesByPodAndStart(change.after);
    for (const auto [key, old] : before.asKeyValueRange()) {
        const auto running = m_running.constFind({old.team, old.pod});
        const auto same = after.constFind(key);
        const bool isGone = same == after.cend();
        // A pod can move to another row before its old row goes.
        if (running == m_running.cend() || running->job != old.job || running->period.from != old.period.from
            || (!isGone && same->period.to == 0))
            continue;
        // The end of a pod that was lost with its node is that of its last container to finish, perhaps long ago.
        const bool tellsItsEnd = !isGone && same->period.to >= seenUntil - longestNewsDelay;
        end(*running, tellsItsEnd ? same->period.to : seenUntil);
        m_running.erase(running);
    }
    for (const auto [key, use] : after.asKeyValueRange()) {
        // Somebody who may not see the pods still sees what is written on the job.
        if (!use.isFromSuspension)
            m_teams.insert(use.team);
        if (use.period.to != 0) {
            // A time that was written on the job may lie in the future.
            if (before.value(key) != use)
                end(use, use.isFromSuspension ? std::min(use.period.to, now) : use.period.to);
            continue;
        }
        PodUse &running = m_running[{use.team, use.pod}];
        if (running.period.from != use.period.from)
            end(std::exchange(running, {}), std::min(seenUntil, use.period.from));
        const QList<Activity> activity = running.activity;
        running = use;
        running.activity = activity;
    }
}

void PodTally::endAll(qint64 seenUntil)
{
    for (const PodUse &use : std::as_const(m_running))
        end(use, seenUntil);
    m_running.clear();
}

void PodTally::end(PodUse use, qint64 at)
{
    use.period.to = at;
    if (use.gpus > 0 && !use.period.isEmpty())
        m_ended.append(std::move(use));
}

void PodTally::note(const Utilisation &utilisation)
{
    const Period since{std::exchange(m_readAt, utilisation.readAt), utilisation.readAt};
    if (since.isEmpty() || since.seconds() > longestReadingGap)
        return;
    struct Devices
    {
        int busy = 0;
        int idle = 0;
    };
    QHash<TeamAndPod, Devices> devices;
    for (const GpuReading &gpu : utilisation.gpus) {
        // The figure of a shared card says nothing of one pod on it.
        if (gpu.use && !gpu.isShared && !gpu.pod.isEmpty())
            ++(devices[{gpu.nameSpace, gpu.pod}].*(*gpu.use > idleUse ? &Devices::busy : &Devices::idle));
    }
    for (const auto [key, count] : devices.asKeyValueRange()) {
        const auto use = m_running.find(key);
        const Period read = use == m_running.end() ? Period() : since.within({use->period.from, since.to});
        if (read.isEmpty())
            continue;
        if (use->activity.isEmpty())
            use->activity.append({read});
        const double secondsEach =
            static_cast<double>(read.seconds()) / std::max<double>(count.busy + count.idle, use->gpus);
        Activity &activity = use->activity.first();
        activity = {{activity.period.from, read.to},
                    activity.busy + count.busy * secondsEach,
                    activity.idle + count.idle * secondsEach};
    }
}

QList<PodUse> PodTally::takeRunning(qint64 seenUntil)
{
    QList<PodUse> uses;
    uses.reserve(m_running.size());
    for (PodUse &use : m_running) {
        uses.emplace_back(use).period.to = seenUntil;
        use.activity = {};
    }
    return uses;
}

} // namespace gpuperch
