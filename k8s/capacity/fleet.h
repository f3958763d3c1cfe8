#pragma once

#include "k8s/cache/watchgroup.h"
#include "k8s/objects/devicerecords.h"
#include "k8s/objects/records.h"
#include "models/domain/fleetview.h"
#include "models/domain/nodes.h"

namespace gpuperch::k8s {

struct NodeRecord
{
    QString uid;
    Node node;
    QList<NodeCondition> conditions;
    qint64 createdAt = 0;

    static constexpr bool readsCompactLists = true;
    [[nodiscard]] static NodeRecord decode(const JsonView &node);
    bool operator==(const NodeRecord &) const = default;
};

/// Builds a FleetView from stores of nodes, pods and DRA's devices. Without the right to list all pods, it sees those
/// of `nameSpace`. It works on the worker's thread, and `watches` must outlive it.
class FleetSource
{
public:
    FleetSource(WatchGroup &watches, QString nameSpace);

    [[nodiscard]] FleetView view();

private:
    void findDevices();
    /// Returns false while what it needs is loading.
    [[nodiscard]] bool addDevices(FleetView &view);

    WatchGroup &m_watches;
    const QString m_namespace;
    const Store<NodeRecord> *m_nodes;
    const Store<PodRecord> *m_allLoads;
    const Store<PodRecord> *m_ownLoads = nullptr;
    std::optional<QStringList> m_reservedTaints;
    std::optional<QByteArray> m_deviceVersion;
    const Store<DeviceSliceRecord> *m_slices = nullptr;
    const Store<DeviceClaimRecord> *m_deviceClaims = nullptr;
    const Store<DeviceClaimRecord> *m_claimTemplates = nullptr;
    const Store<DeviceClassRecord> *m_deviceClasses = nullptr;
    QObject m_requests;
};

/// Keeps a FleetView up to date, on the thread that created it. `cache` must outlive it.
class Fleet
{
public:
    Fleet(Cache &cache, const QString &nameSpace, std::function<void()> onChange);

    [[nodiscard]] bool isLoading() const { return m_view.status.state == FeedStatus::Loading; }
    [[nodiscard]] const FleetView &view() const { return m_view; }

private:
    WatchGroup m_watches;
    FleetSource m_source;
    FleetView m_view;
};

} // namespace gpuperch::k8s
