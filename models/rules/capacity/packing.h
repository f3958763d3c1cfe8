#pragma once

#include "models/domain/fleetview.h"
#include "models/domain/nodes.h"

namespace gpuperch {

/// Tries out where further pods would find room, one job after another. It changes only its own copy of the nodes.
class Packing
{
public:
    /// Nothing is put on the node called `without`.
    explicit Packing(const FleetView &fleet, const QString &without = {});

    /// Takes room for all of the pods or for none, and returns which. It returns nullopt if what is free is unknown.
    [[nodiscard]] std::optional<bool> place(const QList<PodGroupNeeds> &groups);

private:
    std::optional<QList<Node>> m_nodes;
};

} // namespace gpuperch
