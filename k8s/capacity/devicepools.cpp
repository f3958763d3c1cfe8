#include "k8s/capacity/devicepools.h"

#include <QHash>
#include <QSet>

namespace gpuperch::k8s {

namespace {

// A driver replaces a pool's slices one by one. The scheduler uses the newest, even before they are complete.
std::vector<const DeviceSliceRecord *> currentSlices(std::vector<const DeviceSliceRecord *> slices)
{
    QHash<QString, qint64> newest;
    for (const DeviceSliceRecord *slice : slices)
        newest[slice->pool] = std::max(newest[slice->pool], slice->generation);
    std::erase_if(slices,
                  [&newest](const DeviceSliceRecord *slice) { return slice->generation < newest[slice->pool]; });
    return slices;
}

class DevicePools
{
public:
    DevicePools(FleetView &view, const DeviceRecords &records) : m_view(view)
    {
        for (const DeviceClassRecord *each : records.classes) {
            if (!each->extendedResource.isEmpty())
                view.aliases.insert(draPrefix + each->name, each->extendedResource);
        }
        for (const DeviceClaimRecord *claim : records.claims) {
            m_claims.insert(claim->key, claim);
            for (const QString &device : claim->devices)
                m_holders.insert(device, claim->podUids.value(0));
        }
    }

    void addTo(Node &node, const std::vector<const DeviceSliceRecord *> &slices)
    {
        QSet<QString> drawnOn;
        for (const DeviceSliceRecord *slice : slices) {
            for (const Device &device : slice->devices) {
                for (const QString &counters : m_holders.contains(device.key) ? device.counterSets : QStringList())
                    drawnOn.insert(counters);
            }
        }
        const Amounts plain = node.capacity;
        for (const DeviceSliceRecord *slice : slices) {
            for (const Device &device : slice->devices) {
                const bool isOverlapped = std::ranges::any_of(
                    device.counterSets, [&](const QString &each) { return drawnOn.contains(each); });
                const QString alias = m_view.aliases.value(device.resource);
                const bool isAliased = !alias.isEmpty() && plain.value(alias) == 0;
                addDevice(node, device, isAliased ? alias : device.resource, !device.isTainted && !isOverlapped);
            }
        }
    }

    /// Call this after the nodes have been added to.
    void addTo(PodLoad &load) const
    {
        Amounts amounts = m_heldByPod.value(load.uid);
        for (const QString &key : load.node.isEmpty() ? load.deviceClaims : QStringList()) {
            const DeviceClaimRecord *claim = m_claims.value(key);
            for (const auto [resource, amount] :
                 (claim && claim->devices.isEmpty() ? claim->requests : Amounts()).asKeyValueRange())
                amounts[m_view.aliases.value(resource, resource)] += amount;
        }
        // A plain request that a claim serves is in both, and must count once.
        load.requests.insert(amounts);
        if (load.needs)
            load.needs->requests.insert(amounts);
        load.usesDra = false;
    }

private:
    void addDevice(Node &node, const Device &device, const QString &resource, bool isUsable)
    {
        const bool isHeld = m_holders.contains(device.key);
        if (device.isLayout && !isHeld)
            return;
        // What pods ask for by the plain name has been counted, but only the allocations are sure.
        if (node.used && node.capacity.value(resource) == 0)
            node.used->remove(resource);
        node.capacity[resource] += 1000;
        node.allocatable[resource] += isUsable || isHeld ? 1000 : 0;
        if (node.deviceModel.isEmpty())
            node.deviceModel = device.model;
        if (isHeld && node.used)
            (*node.used)[resource] += 1000;
        if (isHeld)
            m_heldByPod[m_holders[device.key]][resource] += 1000;
    }

    FleetView &m_view;
    QHash<QString, const DeviceClaimRecord *> m_claims;
    QHash<QString, QString> m_holders; ///< The uid of the pod that has each allocated device.
    QHash<QString, Amounts> m_heldByPod;
};

} // namespace

void addDevicePools(FleetView &view, const DeviceRecords &records)
{
    QHash<QString, std::vector<const DeviceSliceRecord *>> slicesByNode;
    for (const DeviceSliceRecord *slice : currentSlices(records.slices))
        slicesByNode[slice->node].push_back(slice);
    DevicePools pools(view, records);
    for (Node &node : *view.nodes)
        pools.addTo(node, slicesByNode.value(node.name));
    for (QList<PodLoad> *loads : {&view.loads, &view.waiting}) {
        for (PodLoad &load : *loads)
            pools.addTo(load);
    }
}

} // namespace gpuperch::k8s
