#include "k8s/queues/kueuewatch.h"

#include "k8s/queues/kueueline.h"

namespace gpuperch::k8s {

using namespace std::chrono_literals;

KueueWatch::KueueWatch(Cache &cache, const QString &nameSpace, std::function<void()> onChange)
    : m_onChange(std::move(onChange)),
      m_watches(cache, 100ms, [this] { rebuild(); }),
      m_sources(m_watches, nameSpace, QueueSources::OnlyKueue)
{
}

void KueueWatch::rebuild()
{
    const auto [records, status] = m_sources.read();
    if (status.state == FeedStatus::Loading)
        return;
    QHash<QString, Progress> progress;
    for (const KueuePlace &place : status.isComplete() ? kueuePlacesIn(records) : QList<KueuePlace>())
        progress.insert(place.workload->waiter.job.id, place.progress);
    // Such a job stays suspended for good.
    for (const WorkloadRecord *workload : records.workloads.records) {
        if (workload->stage == WorkloadRecord::FailedToStart)
            progress.insert(
                workload->waiter.job.id,
                {JobState::Failed, Reason::PolicyRefused,
                 Tr::tr("Kueue admitted it, but could not start it: %1").arg(oneLine(workload->verdict, 200)),
                 workload->verdict});
    }
    if (!std::exchange(m_isLoading, false) && progress == m_progress)
        return;
    m_progress = progress;
    m_onChange();
}

} // namespace gpuperch::k8s
