#include "k8s/rows/devicecount.h"

#include "k8s/objects/podrequest.h"

#include <QSet>

namespace gpuperch::k8s {

void DeviceClaims::add(const DeviceClaimRecord &claim)
{
    requests.insert(claim.key, claim.requests);
    const auto isWhole = [](const QString &device) { return !device.section(u'/', -1).contains("mig"_L1); };
    const bool asksForSlices = !gpuRequestIn(claim.requests).parts.isEmpty();
    for (const QString &uid : claim.podUids)
        gpusByPod[uid] += uid == claim.podUids.first() && !asksForSlices
                              ? static_cast<double>(std::ranges::count_if(claim.devices, isWhole))
                              : 0;
}

void addClaimedDevices(Job &row, const JobRecord &job, const std::vector<const PodRecord *> &pods,
                       const DeviceClaims &claims)
{
    for (const auto [key, podCount] : job.deviceClaims.asKeyValueRange())
        gpuRequestIn(claims.requests.value(key))
            .addTo(row, isClaimTemplateKey(key) ? podCount : std::min(podCount, 1.0));

    // What has been allocated is known for certain, also for a class whose name does not tell. But the allocation is
    // withdrawn when the pod ends.
    QSet<QString> counted;
    QHash<QString, double> gpusByName;
    for (const PodRecord *pod : pods) {
        double asked = 0;
        for (const QString &key : pod->deviceClaims) {
            asked += isClaimTemplateKey(key) || !counted.contains(key) ? gpusIn(claims.requests.value(key)) : 0;
            counted.insert(key);
        }
        if (!pod->deviceClaims.isEmpty())
            gpusByName.insert(pod->name, claims.gpusByPod.value(pod->uid, asked));
    }
    for (Replica &replica : row.replicas)
        replica.gpus += gpusByName.value(replica.name);
}

} // namespace gpuperch::k8s
