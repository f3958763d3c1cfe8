#pragma once

#include "app/cli/invocation.h"
#include "models/feeds/occupancy.h"

namespace gpuperch::cli {

/// Loads the cluster's occupancy, and waits until it is complete.
[[nodiscard]] Result<std::shared_ptr<Occupancy>> loadOccupancy(Invocation &invocation, const Connection &connection);

} // namespace gpuperch::cli
