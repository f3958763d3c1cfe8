#pragma once

#include "models/rules/utilisation/idlegpus.h"

namespace gpuperch {

/// One GPU, slice or share on the fleet map.
struct GpuCell
{
    enum State { InUse, Busy, Light, Idle, Free, Unavailable, Unknown };

    State state = Unknown;
    std::optional<GpuAllocation> holding;
    std::optional<GpuReading> reading;
    bool isFaulty = false; ///< Its last error was one of the hardware.
};

/// Returns the size of cellsOf() without building it. A node that offers thousands of shares shows only the first ones.
[[nodiscard]] int cellCountOf(const NodeAccount &node);
/// Returns a node's cells, held ones first. The scheduler counts devices without naming them, so a cell's position is
/// not a device's index.
[[nodiscard]] QList<GpuCell> cellsOf(const NodeAccount &node, const ReadingIndex &readings,
                                     std::chrono::seconds idleAfter);

[[nodiscard]] QString titleOf(GpuCell::State state);
/// Returns plain text for a tooltip.
[[nodiscard]] QString descriptionOf(const GpuCell &cell, const NodeAccount &node);
/// Returns a text such as "2 of 8 missing · cordoned". `fault` is why the node is unhealthy, if it is.
[[nodiscard]] QString nodeRemarksOf(const NodeAccount &node, const QString &fault);

} // namespace gpuperch
