#pragma once

#include "app/cli/invocation.h"
#include "models/feeds/occupancy.h"

namespace gpuperch::cli {

/// Reports the cluster's occupancy once it is complete.
void loadOccupancyOf(const Connection &connection, Occupancy::Estimates estimates, QObject *owner,
                     const Callback<std::shared_ptr<Occupancy>> &done);
/// Loads the cluster's occupancy, and waits until it is complete.
[[nodiscard]] Result<std::shared_ptr<Occupancy>>
loadOccupancy(Invocation &invocation, const Connection &connection,
              Occupancy::Estimates estimates = Occupancy::Estimates::NotWanted);

} // namespace gpuperch::cli
