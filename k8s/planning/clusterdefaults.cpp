#include "k8s/planning/clusterdefaults.h"

#include "k8s/manifests/facts.h"
#include "k8s/manifests/original.h"
#include "k8s/manifests/scheduling.h"
#include "models/domain/nodefit.h"

#include <QDir>

namespace gpuperch::k8s {

JobSpec withClusterDefaults(JobSpec spec, const ClusterFacts &facts)
{
    const auto fillIn = [](QString &value, const QString &usual) { value = value.isEmpty() ? usual : value; };
    Extras &extras = spec.extras;
    if (!spec.origin || Original(*spec.origin).spec().gpuCount() == 0) {
        const QString deviceClass = kubeFactsOf(facts).onlyDeviceClass;
        fillIn(extras.gpuResource, facts.site.gpuResource);
        fillIn(extras.gpuResource, deviceClass.isEmpty() ? QString() : draPrefix + deviceClass);
    }
    if (spec.origin)
        return spec;
    fillIn(extras.serviceAccount, facts.site.serviceAccount);
    fillIn(extras.runtimeClass, facts.site.runtimeClass);
    // Run:ai's own command line gives training six. Each pod counts, and a preemption takes them all.
    if (isPreemptedByDeletion(spec, facts))
        fillIn(spec.retries, QString::number(6 * spec.podCount()));

    // The runtime's 64 MiB make PyTorch's data loaders and NCCL fail. With no size, it may grow as far as the pod's
    // memory.
    const auto isSharedMemory = [](const Volume &volume) { return QDir::cleanPath(volume.mountPath) == u"/dev/shm"; };
    spec.hasSharedMemory |=
        !extras.sharesHostIpc && !spec.isBoardItself() && std::ranges::none_of(spec.volumes, isSharedMemory);
    return spec;
}

} // namespace gpuperch::k8s
