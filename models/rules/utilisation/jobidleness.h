#pragma once

#include "models/domain/utilisation.h"

#include <QHash>

#include <chrono>

namespace gpuperch {

/// What the readings say of the GPUs that one job holds. A GPU with no reading of its own is neither busy nor idle.
struct JobIdleness
{
    int held = 0;
    int busy = 0;
    QList<qint64> idleSeconds; ///< One for each GPU that is near 0 % now, the longest first.

    /// Returns how many of its GPUs have been idle for at least `time`.
    [[nodiscard]] int countIdleFor(std::chrono::seconds time) const;
    /// Returns true only if there is such evidence for every one of its GPUs.
    [[nodiscard]] bool isAllIdleFor(std::chrono::seconds time) const;
};

/// Matches one round of readings to jobs. Readings that are not live, or are too old at `now`, say nothing.
class IdlenessIndex
{
public:
    IdlenessIndex(const Utilisation &utilisation, qint64 now);

    [[nodiscard]] JobIdleness of(const Job &job) const;

private:
    QHash<std::pair<QString, QString>, QList<GpuReading>> m_byPod;
    qint64 m_readAt = 0;
    bool m_knowsNodes = false;
};

[[nodiscard]] bool runsOnGpus(const Job &job);

} // namespace gpuperch
