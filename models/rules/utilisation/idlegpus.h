#pragma once

#include "models/domain/utilisation.h"
#include "models/rules/capacity/accounts.h"

#include <chrono>

namespace gpuperch {

/// Long enough for a checkpoint, an evaluation or a data set's loading to pass.
inline constexpr std::chrono::seconds defaultIdleAfter = std::chrono::minutes(15);

/// Finds the readings of a pod or a node.
class ReadingIndex
{
public:
    explicit ReadingIndex(const Utilisation &utilisation = {});

    /// Returns the pod's readings for the holding's unit only, since a pod may hold both whole cards and slices.
    [[nodiscard]] QList<GpuReading> of(const NodeAccount &node, const GpuAllocation &holding) const;
    [[nodiscard]] QList<GpuReading> on(const QString &node) const { return m_byNode.value(node); }

private:
    QHash<std::pair<QString, QString>, QList<GpuReading>> m_byPod;
    QHash<QString, QList<GpuReading>> m_byNode;
    bool m_knowsNodes = false;
};

/// Returns whether the figures are those of a card that other pods may use too, and so say nothing of this pod.
[[nodiscard]] bool isWholeCardFigure(const GpuReading &gpu, const Unit &unit);
[[nodiscard]] bool isIdle(const GpuReading &gpu, const Unit &unit, std::chrono::seconds idleAfter);

struct IdleGpu
{
    GpuReading reading;
    Unit unit;
    JobPtr job; ///< As in GpuAllocation.

    /// Returns the idle time, in hours of its unit.
    [[nodiscard]] double wastedHours() const { return static_cast<double>(reading.idleSeconds) / 3600; }
};

/// Returns the held GPUs that have been near 0 % for `idleAfter`, the longest idle first. It has no side effects.
[[nodiscard]] QList<IdleGpu> idleGpusOf(const Utilisation &utilisation, const Accounts &accounts,
                                        std::chrono::seconds idleAfter = defaultIdleAfter);

} // namespace gpuperch
