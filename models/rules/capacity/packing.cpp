#include "models/rules/capacity/packing.h"

namespace gpuperch {

Packing::Packing(const FleetView &fleet, const QString &without)
    : m_nodes(fleet.seesAllLoads ? fleet.nodes : std::nullopt)
{
    if (m_nodes)
        m_nodes->removeIf([&without](const Node &node) { return node.name == without || !node.isReady || !node.used; });
}

std::optional<bool> Packing::place(const QList<PodGroupNeeds> &groups)
{
    if (!m_nodes)
        return std::nullopt;
    QList<Node> nodes = *m_nodes;
    for (const auto &[needs, count] : groups) {
        // A pod that asks for nothing fits any number of times.
        qint64 left = needs.requests.isEmpty() ? std::min<qint64>(count, 1) : count;
        for (auto node = nodes.begin(); node != nodes.end() && left > 0; ++node) {
            for (; left > 0 && fitOn(*node, needs).servesNow(); --left)
                addTo(*node->used, needs.requests);
        }
        if (left > 0)
            return false;
    }
    m_nodes = nodes;
    return true;
}

} // namespace gpuperch
