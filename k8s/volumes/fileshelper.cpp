#include "k8s/volumes/fileshelper.h"

#include "k8s/api/objects.h"
#include "k8s/labels.h"
#include "k8s/submit/jobmanifest.h"
#include "k8s/submit/scheduling.h"
#include "k8s/volumes/claimusers.h"
#include "models/capacity/nodefit.h"

#include <QUuid>

namespace gpuperch::k8s {
namespace {

// As its first consumer, the helper decides where a late-binding claim will live.
void keepToGpuNodes(QJsonObject &pod, const QList<QJsonObject> &nodes)
{
    QJsonArray hosts;
    for (const QJsonObject &node : nodes) {
        const QJsonObject amounts = objectAt(node, "status.allocatable");
        for (const QString &name : amounts.keys()) {
            if (isGpuResource(name) && amounts[name] != u"0"_s)
                hosts.append(labelOf(node, "kubernetes.io/hostname"_L1));
        }
    }
    if (!hosts.isEmpty()) {
        const QJsonObject match{
            {u"key"_s, u"kubernetes.io/hostname"_s}, {u"operator"_s, u"In"_s}, {u"values"_s, hosts}};
        appendAt(pod, "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms",
                 {QJsonObject{{u"matchExpressions"_s, QJsonArray{match}}}});
        return;
    }
    for (const QString &key : {u"nvidia.com/gpu.present"_s, u"cloud.google.com/gke-accelerator"_s}) {
        const QJsonObject term{
            {u"matchExpressions"_s, QJsonArray{QJsonObject{{u"key"_s, key}, {u"operator"_s, u"Exists"_s}}}}};
        appendAt(pod, "affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution",
                 {QJsonObject{{u"weight"_s, 100}, {u"preference"_s, term}}});
    }
}

} // namespace

Result<QJsonObject> filesHelper(const FilePlace &claim, const ClusterFacts &facts, const QList<QJsonObject> &pods,
                                const QList<QJsonObject> &nodes)
{
    const ClaimFacts *known = facts.claim(claim.name);
    if (facts.claims && (!known || known->isBeingDeleted))
        return failure(
            {Error::NotFound,
             Tr::tr("There is no claim %1 in %2. Check the name and the namespace.").arg(claim.name, claim.nameSpace)});
    const Result<QString> node = nodeHolding(known ? *known : ClaimFacts{claim.name}, pods);
    if (!node)
        return failure(node.error());

    // The first line is the client's sign that it has come; if none does in five minutes, none will.
    const JobSpec spec{
        .name = "files-"_L1 + QUuid::createUuid().toString(QUuid::Id128).first(8),
        .nameSpace = claim.nameSpace,
        .image = facts.site.filesImage,
        .words = {u"sh"_s, u"-c"_s, u"timeout 300 head -n 1 && cat"_s},
        .replacesEntrypoint = true,
        .cpu = u"10m"_s,
        .cpuLimit = u"1"_s,
        .memory = u"32Mi"_s,
        .memoryLimit = u"512Mi"_s,
        .volumes = {{Volume::Claim, claim.name, helperRoot}},
        .timeLimit = u"24h"_s,
        .extras = {.tolerations = {u"key=nvidia.com/gpu"_s}, .timeToLive = u"0s"_s, .keepsInputOpen = true}};
    QJsonObject job = auxiliaryJob(spec, facts, label::helperType);
    QJsonObject pod = objectAt(job, "spec.template.spec");
    QJsonObject container = objectsAt(pod, "containers").first();
    container["stdinOnce"_L1] = true;
    overlay(pod, {{u"containers"_s, QJsonArray{container}},
                  {u"automountServiceAccountToken"_s, false},
                  {u"terminationGracePeriodSeconds"_s, 1}});
    borrowIdentity(pod, objectAt(podsUsing(claim.name, pods).value(0), "spec"));
    if (!node->isEmpty())
        requireNode(pod, *node);
    else if (known && !known->isBound)
        keepToGpuNodes(pod, nodes);
    setAt(job, "spec.template.spec", pod);
    return job;
}

bool hasJobOn(const QString &claim, const QList<QJsonObject> &pods)
{
    return std::ranges::any_of(podsUsing(claim, pods),
                               [](const QJsonObject &pod) { return labelOf(pod, label::type) != label::helperType; });
}

} // namespace gpuperch::k8s
