#pragma once

#include "k8s/queues/queuesources.h"

namespace gpuperch::k8s {

/// Watches Kueue to keep the Progress of each queued job up to date. A JobIndex owns it, on the worker's thread.
class KueueWatch
{
public:
    KueueWatch(Cache &cache, const QString &nameSpace, std::function<void()> onChange);

    [[nodiscard]] bool isLoading() const { return m_isLoading; }
    /// Returns the job's Progress, or `otherwise` if Kueue does not hold the job back or its objects cannot be read.
    [[nodiscard]] Progress progressOf(const QString &jobId, const Progress &otherwise) const
    {
        return m_progress.value(jobId, otherwise);
    }

private:
    void rebuild();

    const std::function<void()> m_onChange;
    WatchGroup m_watches;
    QueueSources m_sources;
    QHash<QString, Progress> m_progress;
    bool m_isLoading = true;
};

} // namespace gpuperch::k8s
