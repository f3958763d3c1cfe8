#include "k8s/volumes/fileshelper.h"

#include "k8s/manifests/claimusers.h"
#include "k8s/manifests/helperpod.h"
#include "k8s/manifests/jobmanifest.h"
#include "k8s/manifests/scheduling.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "models/domain/nodefit.h"

#include <QUuid>

namespace gpuperch::k8s {
namespace {

void tolerateTaintsOf(const Json &node, const QStringList &reservedTaints, Json &pod)
{
    for (const Json &taint : objectsAt(node, "spec.taints")) {
        const QString key = textAt(taint, "key");
        const Json toleration{{"key", key}, {"operator", "Exists"}};
        if (!reservedTaints.contains(key) && !Taint{key}.marksOutage()
            && !objectsAt(pod, "tolerations").contains(toleration))
            appendAt(pod, "tolerations", {toleration});
    }
}

// As its first consumer, the helper decides where a late-binding claim will live.
void keepToGpuNodes(Json &pod, const QList<Json> &nodes, const QStringList &reservedTaints)
{
    JsonArray hosts;
    for (const Json &node : nodes) {
        const Json amounts = objectAt(node, "status.allocatable");
        for (const QString &name : keysOf(amounts)) {
            if (isAcceleratorResource(name) && memberOf(amounts, name) != u"0"_s) {
                hosts.push_back(labelOf(node, "kubernetes.io/hostname"_L1));
                tolerateTaintsOf(node, reservedTaints, pod);
            }
        }
    }
    if (!hosts.empty()) {
        const Json match{{"key", u"kubernetes.io/hostname"_s}, {"operator", u"In"_s}, {"values", hosts}};
        appendAt(pod, "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms",
                 {Json{{"matchExpressions", JsonArray{match}}}});
        return;
    }
    for (const QString &key : {u"nvidia.com/gpu.present"_s, u"cloud.google.com/gke-accelerator"_s}) {
        const Json term{{"matchExpressions", JsonArray{Json{{"key", key}, {"operator", u"Exists"_s}}}}};
        appendAt(pod, "affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution",
                 {Json{{"weight", 100}, {"preference", term}}});
    }
}

} // namespace

HelperMount HelperMount::ofClaim(const QString &nameSpace, const QString &claim)
{
    return {nameSpace, Json{{"persistentVolumeClaim", Json{{"claimName", claim}}}}, Json{{"mountPath", helperRoot}}};
}

QByteArray HelperMount::key() const
{
    Json source = volume;
    takeMember(source, "name");
    return jsonBytes(JsonArray{nameSpace, source, picked(mount, {"mountPath", "subPath", "readOnly"}),
                               valueAt(lender, "securityContext.runAsUser"), node});
}

Result<Json> filesHelper(const HelperMount &wanted, const ClusterFacts &facts, const QList<Json> &pods,
                         const QList<Json> &nodes)
{
    const QString claim = wanted.claimName();
    const ClaimFacts *known = facts.claim(claim);
    if (!claim.isEmpty() && facts.claims && (!known || known->isBeingDeleted))
        return failure(
            {Error::NotFound,
             Tr::tr("There is no claim %1 in %2. Check the name and the namespace.").arg(claim, wanted.nameSpace)});
    const Result<QString> node = claim.isEmpty() ? wanted.node : nodeHolding(known ? *known : ClaimFacts{claim}, pods);
    if (!node)
        return failure(node.error());

    // The first line is the client's sign that it has come; if none does in five minutes, none will.
    const JobSpec spec{
        .name = "files-"_L1 + QUuid::createUuid().toString(QUuid::Id128).first(8),
        .nameSpace = wanted.nameSpace,
        .image = facts.site.filesImage,
        .words = {u"sh"_s, u"-c"_s, u"timeout 300 head -n 1 && cat"_s},
        .replacesEntrypoint = true,
        .cpu = u"10m"_s,
        .cpuLimit = u"1"_s,
        .memory = u"32Mi"_s,
        .memoryLimit = u"512Mi"_s,
        .timeLimit = u"24h"_s,
        .extras = {.tolerations = {u"key=nvidia.com/gpu"_s}, .timeToLive = u"0s"_s, .keepsInputOpen = true}};
    Json job = auxiliaryJob(spec, facts, label::helperType);
    Json pod = objectAt(job, "spec.template.spec");
    Json container = objectsAt(pod, "containers").first();
    container["stdinOnce"] = true;
    Json volume = wanted.volume;
    Json mount = picked(wanted.mount, {"mountPath", "subPath", "readOnly"});
    volume["name"] = mount["name"] = u"files"_s;
    container["volumeMounts"] = JsonArray{mount};
    overlay(pod, {{u"volumes"_s, JsonArray{volume}},
                  {u"containers"_s, JsonArray{container}},
                  {u"automountServiceAccountToken"_s, false},
                  {u"terminationGracePeriodSeconds"_s, 1}});
    borrowIdentity(pod, wanted.lender.is_null() ? objectAt(podsUsing(claim, pods).value(0), "spec") : wanted.lender);
    if (const Json &group = valueAt(wanted.lender, "securityContext.fsGroup");
        wanted.decidesStorage && group.is_number())
        mergeAt(pod, "securityContext", {{"fsGroup", group}, {"fsGroupChangePolicy", u"OnRootMismatch"_s}});
    const bool isOfNode = hasMember(wanted.volume, "hostPath");
    if (!node->isEmpty()) {
        (isOfNode ? preferNode : requireNode)(pod, *node);
    } else if (isOfNode || (known && !known->isBound)) {
        mergeAt(pod, "nodeSelector", objectAt(wanted.lender, "nodeSelector"));
        keepToGpuNodes(pod, nodes, facts.site.reservedTaints);
    }
    setAt(job, "spec.template.spec", pod);
    adaptHelperPod(job["spec"]["template"], facts,
                   {wanted.lenderTemplate, claim.isEmpty() ? Json() : podsUsing(claim, pods).value(0)});
    return job;
}

bool hasJobOn(const QString &claim, const QList<Json> &pods)
{
    return std::ranges::any_of(podsUsing(claim, pods),
                               [](const Json &pod) { return labelOf(pod, label::type) != label::helperType; });
}

} // namespace gpuperch::k8s
