#pragma once

#include "models/rules/utilisation/idlegpus.h"

namespace gpuperch {

/// One GPU, slice or share on the fleet map.
struct GpuCell
{
    enum State { InUse, Busy, Light, Idle, Free, Unavailable, Unknown };

    State state = Unknown;
    std::optional<Holding> holding;
    std::optional<GpuReading> reading;
};

/// The size of cellsOf(), without its work. A node that offers thousands of shares shows only the first.
[[nodiscard]] int cellCountOf(const NodeAccount &node);
/// Held ones first. The scheduler counts devices without naming them, so a cell's place is not a device's index.
[[nodiscard]] QList<GpuCell> cellsOf(const NodeAccount &node, const ReadingIndex &readings,
                                     std::chrono::seconds idleAfter);

[[nodiscard]] QString titleOf(GpuCell::State state);
/// Plain text, for a tooltip.
[[nodiscard]] QString descriptionOf(const GpuCell &cell, const NodeAccount &node);
/// Such as "3 free · 1 unhealthy".
[[nodiscard]] QString nodeNoteOf(const NodeAccount &node, const ReadingIndex &readings);

} // namespace gpuperch
