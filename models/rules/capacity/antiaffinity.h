#pragma once

#include "models/rules/capacity/forecast.h"

namespace gpuperch {

/// A job's demand, without the nodes from which running pods' required anti-affinity keeps it.
struct BarredDemand
{
    Demand demand;
    QList<PodLoad> causes; ///< The pods that keep it off a node that would have room.
};

/// A selector may ask for a label that is not known beforehand, such as a namespace's.
enum class WhenInDoubt { Bar, Allow };

/// `fleet` must have its nodes.
[[nodiscard]] BarredDemand barredByAntiAffinity(const Demand &demand, const FleetView &fleet, WhenInDoubt doubt);

} // namespace gpuperch
