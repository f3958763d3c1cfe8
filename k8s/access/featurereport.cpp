#include "k8s/access/featurereport.h"

#include "k8s/manifests/admission.h"

namespace gpuperch::k8s {

namespace {

QStringList queueSystemsIn(const KubeFacts &kube)
{
    QStringList lines;
    if (kube.apiGroups.contains(kueueGroup))
        lines.append(kube.hasDefaultQueue()
                         ? Tr::tr("Queues: Kueue. Jobs go to the queue default unless they name another.")
                         : Tr::tr("Queues: Kueue. Jobs name their queue with --queue."));
    if (kube.apiGroups.contains(u"run.ai"))
        lines.append(Tr::tr("Queues: Run:ai. Jobs in a project's namespace go to its scheduler."));
    else if (kube.apiGroups.contains(kaiGroup))
        lines.append(
            Tr::tr("Queues: KAI. Jobs with GPUs go to its scheduler, and training is tried again when preempted."));
    if (kube.apiGroups.contains(volcanoGroup))
        lines.append(kube.podGroupApis.contains(volcanoGroup)
                         ? Tr::tr("Queues: Volcano. A distributed job's workers start together.")
                         : Tr::tr("Queues: Volcano. To have workers start together, ask an admin for the right to "
                                  "create its podgroups."));
    if (kube.podGroupApis.contains(coschedulingGroup))
        lines.append(Tr::tr("Gang scheduling: coscheduling. A distributed job gets a PodGroup."));
    return lines;
}

} // namespace

CheckResult featureCheckResult(const ClusterFacts &facts)
{
    const KubeFacts kube = kubeFactsOf(facts);
    QStringList lines = queueSystemsIn(kube);
    QStringList lacking = lines.isEmpty() ? QStringList{Tr::tr("queue system")} : QStringList();
    const auto report = [&](bool isFound, const QString &name, const QString &line) {
        isFound ? lines.append(line) : lacking.append(name);
    };
    report(!kube.workloadKinds.isEmpty(), Tr::tr("operator"),
           Tr::tr("Operators for: %1.").arg(kube.workloadKinds.join(u", ")));
    const QString mesh = meshIn(kube.admitted);
    report(!mesh.isEmpty(), Tr::tr("service mesh"), Tr::tr("Service mesh: %1. Its proxy ends with the job.").arg(mesh));
    report(!facts.autoscaler.isEmpty(), Tr::tr("autoscaler"),
           Tr::tr("Autoscaler: %1. Training is marked not to be moved.").arg(facts.autoscaler));
    report(!kube.deviceClasses.isEmpty(), Tr::tr("GPU driver for DRA"),
           kube.onlyDeviceClass.isEmpty()
               ? Tr::tr("DRA: %1.").arg(kube.deviceClasses.join(u", "))
               : Tr::tr("DRA: %1. Jobs claim their GPUs through it.").arg(kube.onlyDeviceClass));
    if (facts.assignsUserIds)
        lines.append(Tr::tr("Security: OpenShift chooses each job's user ID."));
    else if (facts.demandsRestrictedPods)
        lines.append(Tr::tr("Security: pods must be restricted, so jobs do not run as root."));
    if (!lacking.isEmpty())
        lines.append(Tr::tr("Optional add-ons that are absent, or hidden from you: %1.").arg(lacking.join(u", ")));
    return {CheckResult::Features, CheckResult::Ok, lines.join(u'\n')};
}

} // namespace gpuperch::k8s
