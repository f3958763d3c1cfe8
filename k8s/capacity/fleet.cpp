#include "k8s/capacity/fleet.h"

#include "k8s/api/resource.h"
#include "k8s/capacity/podrequest.h"
#include "k8s/jobs/records.h"
#include "k8s/labels.h"

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

constexpr auto fleetPause = 200ms;

QString loadsIn(const QString &nameSpace)
{
    return resource::pods.selected(nameSpace, u"spec.nodeName!=,status.phase!=Succeeded,status.phase!=Failed"_s);
}

} // namespace

NodeRecord NodeRecord::decode(const JsonView &node)
{
    NodeRecord record{
        node["metadata"]["uid"].string(),
        {.name = node["metadata"]["name"].string(), .allocatable = amountsOf(node["status"]["allocatable"])}};
    for (const auto &[key, value] : node["metadata"]["labels"].fields())
        record.node.labels.insert(QString::fromUtf8(QByteArrayView(key)), value.string());
    for (const JsonView &taint : node["spec"]["taints"].items())
        record.node.taints.append({taint["key"].string(), taint["value"].string(), taint["effect"].string()});
    return record;
}

LoadRecord LoadRecord::decode(const JsonView &pod)
{
    const JsonView metadata = pod["metadata"];
    return {.uid = metadata["uid"].string(),
            .nameSpace = metadata["namespace"].string(),
            .name = metadata["name"].string(),
            .node = pod["spec"]["nodeName"].string(),
            .viewerOf = metadata["labels"].at(label::viewerOf).string(),
            .claims = claimsOf(pod["spec"]),
            .requests = requestsOf(pod["spec"])};
}

Fleet::Fleet(ApiClient &client, QString nameSpace, std::function<void()> onChange)
    : m_namespace(std::move(nameSpace)),
      m_onChange(std::move(onChange)),
      m_mirrors(client, fleetPause, [this] { rebuild(); }),
      m_nodes(m_mirrors.add<NodeRecord>(resource::nodes.path())),
      m_allLoads(m_mirrors.add<LoadRecord>(loadsIn({})))
{
}

void Fleet::rebuild()
{
    const bool seesAll = m_allLoads->status().isComplete();
    if (m_allLoads->status().state == FeedStatus::Unavailable && !m_ownLoads && !m_namespace.isEmpty())
        m_ownLoads = m_mirrors.add<LoadRecord>(loadsIn(m_namespace));
    const Mirror<LoadRecord> *loads = seesAll || !m_ownLoads ? m_allLoads : m_ownLoads;
    if (m_nodes->status().state == FeedStatus::Loading || loads->status().state == FeedStatus::Loading)
        return;

    m_view = {};
    QHash<QString, Amounts> usedByNode;
    for (const LoadRecord *load : loads->records()) {
        m_view.loads.append(*load);
        Amounts &used = usedByNode[load->node];
        for (const auto [resource, amount] : load->requests.asKeyValueRange())
            used[resource] += amount;
    }
    if (m_nodes->status().isComplete()) {
        QList<Node> &nodes = m_view.nodes.emplace();
        for (const NodeRecord *record : m_nodes->records())
            nodes.emplace_back(record->node).used =
                seesAll ? std::optional(usedByNode[record->node.name]) : std::nullopt;
    }
    m_isLoading = false;
    m_onChange();
}

} // namespace gpuperch::k8s
