#include "k8s/nodes/kubenodes.h"

#include "k8s/capacity/fleet.h"

namespace gpuperch::k8s {

namespace {

class NodeStateSource
{
public:
    NodeStateSource(WatchGroup &watches, const QString &) : m_nodes(watches.add<NodeRecord>(resource::nodes.path())) {}

    [[nodiscard]] Listing<NodeState> view() const
    {
        Listing<NodeState> listing{.status = m_nodes->status()};
        if (!listing.status.isComplete())
            return listing;
        for (const NodeRecord *record : m_nodes->records())
            listing.rows.append({record->node, record->conditions, record->createdAt});
        std::ranges::sort(listing.rows, {}, [](const NodeState &state) { return state.node.name; });
        return listing;
    }

private:
    const Store<NodeRecord> *m_nodes;
};

} // namespace

void KubeNodes::watchNodes(QObject *owner, std::function<void(const Listing<NodeState> &)> show)
{
    watchView<NodeStateSource>(m_cache, {}, owner, std::move(show));
}

} // namespace gpuperch::k8s
