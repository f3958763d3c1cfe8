#include "models/rules/utilisation/jobidleness.h"

#include "models/rules/utilisation/uselog.h"

#include <cmath>

namespace gpuperch {

int JobIdleness::countIdleFor(std::chrono::seconds time) const
{
    return static_cast<int>(std::ranges::count_if(idleSeconds, [time](qint64 idle) { return idle >= time.count(); }));
}

bool JobIdleness::isAllIdleFor(std::chrono::seconds time) const
{
    return held > 0 && busy == 0 && idleSeconds.size() >= held && countIdleFor(time) == idleSeconds.size();
}

IdlenessIndex::IdlenessIndex(const Utilisation &utilisation, qint64 now)
    : m_readAt(utilisation.readAt), m_knowsNodes(utilisation.source == Utilisation::Exporters)
{
    if (utilisation.status.state != FeedStatus::Live || now - utilisation.readAt > longestReadingGap)
        return;
    for (const GpuReading &gpu : utilisation.gpus) {
        if (gpu.use && !gpu.isShared && !gpu.pod.isEmpty())
            m_byPod[{gpu.nameSpace, gpu.pod}].append(gpu);
    }
}

JobIdleness IdlenessIndex::of(const Job &job) const
{
    double held = job.gpus;
    for (const auto &[resource, count] : job.gpuParts.asKeyValueRange())
        held += resource == gpuMemoryPart ? 1 : count;
    JobIdleness idleness{.held = static_cast<int>(std::ceil(held))};
    for (const Replica &replica : job.replicas) {
        // The figures of a card that is shared out are not this pod's.
        if (replica.progress.state != JobState::Running || replica.gpus != std::floor(replica.gpus))
            continue;
        for (const GpuReading &gpu : m_byPod.value({job.nameSpace, replica.name})) {
            if ((m_knowsNodes && gpu.node != replica.node) || (replica.gpus == 0 && gpu.instance.isEmpty()))
                continue;
            // An earlier pod may have had the same name and the same GPU.
            if (gpu.use.value_or(0) <= idleUse)
                idleness.idleSeconds.append(std::min(gpu.idleSeconds, m_readAt - replica.startedAt));
            else
                ++idleness.busy;
        }
    }
    std::ranges::sort(idleness.idleSeconds, std::greater());
    return idleness;
}

bool runsOnGpus(const Job &job)
{
    return job.progress.state == JobState::Running && (job.gpus > 0 || !job.gpuParts.isEmpty());
}

} // namespace gpuperch
