#pragma once

#include "models/rules/capacity/quotachange.h"

namespace gpuperch {

/// Lets the jobs that wait for the changed limits in, one after another, and returns how far each would get. It reads
/// the change's request and limits.
[[nodiscard]] QList<WaiterOutlook> outlooksAfter(const QuotaChange &change, const QueueView &view,
                                                 const FleetView &fleet, const NeedsByJob &needs);

} // namespace gpuperch
