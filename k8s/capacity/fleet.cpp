#include "k8s/capacity/fleet.h"

#include "k8s/api/resource.h"
#include "k8s/api/sharedtext.h"
#include "k8s/capacity/devicepools.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/podrequest.h"
#include "k8s/objects/sitedefaults.h"
#include "k8s/objects/statusrules.h"

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

constexpr auto fleetPause = 200ms;

QString loadsIn(const QString &nameSpace)
{
    return resource::pods.selected(nameSpace, u"status.phase!=Succeeded,status.phase!=Failed"_s);
}

// A job list of all namespaces has these pods already, and the server need not send them twice.
QString allLoadsFor(const Cache &cache)
{
    for (const QString &path : {resource::pods.path(), podsNotSucceededIn({})}) {
        if (cache.isWatching(path))
            return path;
    }
    return loadsIn({});
}

bool isRefused(const StoreBase *source)
{
    return source->status().state == FeedStatus::Unavailable && source->status().error->kind == Error::Forbidden;
}

void addLoads(FleetView &view, const std::vector<const PodRecord *> &records)
{
    for (const PodRecord *pod : records) {
        if (pod->load)
            (pod->node.isEmpty() ? view.waiting : view.loads).append(*pod->load);
    }
    std::ranges::sort(view.loads, {},
                      [](const PodLoad &load) { return std::tie(load.createdAt, load.name, load.uid); });
    std::ranges::sort(view.waiting, [](const PodLoad &left, const PodLoad &right) {
        return std::tie(right.priority, left.createdAt, left.name)
               < std::tie(left.priority, right.createdAt, right.name);
    });
}

void addNodes(FleetView &view, const std::vector<const NodeRecord *> &records, const QStringList &reservedTaints)
{
    QHash<QString, Amounts> usedByNode;
    for (const PodLoad &load : std::as_const(view.loads))
        addTo(usedByNode[load.node], load.requests);
    QList<Node> &nodes = view.nodes.emplace();
    for (const NodeRecord *record : records) {
        Node &node = nodes.emplace_back(record->node);
        view.nodeIds.append(record->uid);
        node.used = view.seesAllLoads ? std::optional(usedByNode[node.name]) : std::nullopt;
        node.isReserved = std::ranges::any_of(std::as_const(node.taints),
                                              [&](const Taint &taint) { return reservedTaints.contains(taint.key); });
    }
    std::ranges::sort(nodes, {}, &Node::name);
}

} // namespace

NodeRecord NodeRecord::decode(const JsonView &node)
{
    NodeRecord record{node["metadata"]["uid"].string(),
                      {.name = node["metadata"]["name"].sharedString(),
                       .allocatable = amountsOf(node["status"]["allocatable"]),
                       .capacity = amountsOf(node["status"]["capacity"]),
                       .isCordoned = node["spec"]["unschedulable"].boolean(),
                       .isReady = conditionOf(node, "Ready").exists()}};
    for (const auto &[key, value] : node["metadata"]["labels"].fields())
        record.node.labels.insert(sharedText(key), value.sharedString());
    for (const JsonView &taint : node["spec"]["taints"].items())
        record.node.taints.append({taint["key"].string(), taint["value"].string(), taint["effect"].string()});
    for (const JsonView &condition : node["status"]["conditions"].items())
        record.conditions.append({condition["type"].string(), condition["status"].string(),
                                  condition["message"].string(), condition["lastTransitionTime"].time()});
    record.createdAt = node["metadata"]["creationTimestamp"].time();
    // The scheduler goes by the field at once, and a controller adds the taint a moment later.
    if (const Taint cordon{u"node.kubernetes.io/unschedulable"_s, {}, u"NoSchedule"_s};
        record.node.isCordoned && !record.node.taints.contains(cordon))
        record.node.taints.append(cordon);
    return record;
}

FleetSource::FleetSource(WatchGroup &watches, QString nameSpace)
    : m_watches(watches),
      m_namespace(std::move(nameSpace)),
      m_nodes(watches.add<NodeRecord>(resource::nodes.path())),
      m_allLoads(watches.add<PodRecord>(allLoadsFor(watches.cache())))
{
    fetchSiteDefaults(watches.reader(), m_namespace, &m_requests, [this](const Result<SiteDefaults> &site) {
        m_reservedTaints = site.value_or(SiteDefaults()).reservedTaints;
        m_watches.touch();
    });
    findDevices();
}

void FleetSource::findDevices()
{
    fetchPreferredVersion(m_watches.reader(), deviceGroup, &m_requests, [this](const Result<QByteArray> &version) {
        m_deviceVersion = version.value_or(QByteArray());
        if (!version)
            QTimer::singleShot(5s, &m_requests, [this] { findDevices(); });
        else if (!version->isEmpty())
            m_slices = m_watches.add<DeviceSliceRecord>(Resource{"", version->constData(), "resourceslices"}.path());
        m_watches.touch();
    });
}

bool FleetSource::addDevices(FleetView &view)
{
    const auto isLoading = [](const StoreBase *store) { return store->status().state == FeedStatus::Loading; };
    if (!m_slices || isLoading(m_slices))
        return !m_slices;
    DeviceRecords records{m_slices->records()};
    if (std::ranges::all_of(records.slices, [](const DeviceSliceRecord *slice) { return slice->devices.isEmpty(); }))
        return true;
    if (!m_deviceClaims) {
        const auto pathOf = [this](const char *plural) {
            return Resource{"", m_deviceVersion->constData(), plural}.path();
        };
        m_deviceClaims = m_watches.add<DeviceClaimRecord>(pathOf("resourceclaims"));
        m_claimTemplates = m_watches.add<DeviceClaimRecord>(pathOf("resourceclaimtemplates"));
        m_deviceClasses = m_watches.add<DeviceClassRecord>(pathOf("deviceclasses"));
    }
    if (isLoading(m_deviceClaims) || isLoading(m_claimTemplates) || isLoading(m_deviceClasses))
        return false;
    // Without every namespace's claims, nothing can be said to be free.
    if (!m_deviceClaims->status().isComplete())
        return true;
    records.claims = m_deviceClaims->records();
    std::ranges::copy(m_claimTemplates->records(), std::back_inserter(records.claims));
    records.classes = m_deviceClasses->records();
    addDevicePools(view, records);
    return true;
}

FleetView FleetSource::view()
{
    if (isRefused(m_allLoads) && !m_ownLoads && !m_namespace.isEmpty())
        m_ownLoads = m_watches.add<PodRecord>(loadsIn(m_namespace));
    FleetView view{.seesAllLoads = m_allLoads->status().isComplete()};
    const Store<PodRecord> *loads = view.seesAllLoads || !m_ownLoads ? m_allLoads : m_ownLoads;
    if (!m_reservedTaints || !m_deviceVersion)
        return view;
    view.status = isRefused(m_nodes) && isRefused(loads) ? FeedStatus{FeedStatus::Live}
                  : isRefused(m_nodes)                   ? loads->status()
                  : isRefused(loads)                     ? m_nodes->status()
                                                         : combinedStatus({m_nodes, loads});
    if (!view.status.isComplete())
        return view;
    addLoads(view, loads->records());
    if (m_nodes->status().isComplete())
        addNodes(view, m_nodes->records(), *m_reservedTaints);
    return !view.nodes || addDevices(view) ? view : FleetView();
}

Fleet::Fleet(Cache &cache, const QString &nameSpace, std::function<void()> onChange)
    : m_watches(cache, fleetPause,
                [this, onChange = std::move(onChange)] {
                    m_view = m_source.view();
                    onChange();
                }),
      m_source(m_watches, nameSpace)
{
}

} // namespace gpuperch::k8s
