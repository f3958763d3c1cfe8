#include "k8s/submit/jobspecfetch.h"

#include "k8s/manifests/failurepolicy.h"
#include "k8s/manifests/original.h"
#include "k8s/manifests/parameterservers.h"
#include "k8s/manifests/runwiring.h"
#include "k8s/manifests/services.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podsets.h"
#include "k8s/planning/copyplan.h"

namespace gpuperch::k8s {

namespace {

void removeFrom(Json &object, const char *path, const std::function<bool(const QString &)> &isUnwanted)
{
    Json map = objectAt(object, path);
    for (const QString &key : keysOf(map)) {
        if (isUnwanted(key)) {
            takeMember(map, key);
            setAt(object, path, map);
        }
    }
}

void removeNamed(Json &object, const char *path, const std::function<bool(const QString &)> &isUnwanted)
{
    JsonArray kept;
    const QList<Json> items = objectsAt(object, path);
    std::ranges::copy_if(items, std::back_inserter(kept),
                         [&](const Json &item) { return !isUnwanted(textAt(item, "name")); });
    if (std::ssize(kept) != items.size())
        setAt(object, path, kept.empty() ? Json() : kept);
}

// What controllers write to tie an object to its one run.
bool isMarkOfARun(const QString &key)
{
    static const QRegularExpression marks(
        uR"(\A(controller-uid|job-name|kubeflow-resource-stopped|gpuperch/(incomplete|submission|stamp|sweep|sweep-mark|numbered)|pipeline/runid|pipeline/persistedFinalState)"
        uR"(|kubectl\.kubernetes\.io/last-applied-configuration|batch\.kubernetes\.io/.*|cni\.projectcalico\.org/.*|pod-group-name)"
        uR"(|workflows\.argoproj\.io/(completed|phase|workflow-archiving-status)|runai-(calculated|current|running|pending|used|total).*)\z)"_s);
    return marks.match(key).hasMatch();
}

void forgetTheNode(Json &pod)
{
    const auto isInjected = [](const QString &name) { return name.startsWith("kube-api-access-"_L1); };
    removeFrom(pod, "spec", [](const QString &key) {
        return key == u"nodeName" || key == u"ephemeralContainers" || key == u"priority" || key == u"preemptionPolicy";
    });
    removeNamed(pod, "spec.volumes", isInjected);
    for (const char *list : {"spec.containers", "spec.initContainers"}) {
        JsonArray containers;
        for (Json container : objectsAt(pod, list)) {
            removeNamed(container, "volumeMounts", isInjected);
            containers.push_back(container);
        }
        if (!containers.empty())
            setAt(pod, list, containers);
    }
}

/// All that its author wrote, and nothing that belongs to its one run.
Json portable(Json object)
{
    takeMember(object, "status");
    object["metadata"] = picked(objectAt(object, "metadata"), {"name", "namespace", "labels", "annotations"});
    const WorkloadKind *kind = servedKindOf(object).kind;
    const bool hasViewer = !annotationOf(object, annotation::boardImage).isEmpty();
    const auto unmark = [](Json &each) {
        for (const char *map : {"metadata.labels", "metadata.annotations"})
            removeFrom(each, map, isMarkOfARun);
    };
    unmark(object);
    if (!kind)
        return object;
    unwireRun(object);
    editTemplates(object, [&](Json &pod) {
        unmark(pod);
        unwireParameterServers(pod);
        removeFrom(pod, "metadata", [](const QString &key) { return key == u"creationTimestamp"; });
        // The plan adds these again, where they are needed.
        removeNamed(pod, "spec.initContainers", [hasViewer](const QString &name) {
            return name == folderMakerName || (hasViewer && name == u"tensorboard");
        });
    });
    untolerateEvictions(object);
    if (kind == &podKind())
        forgetTheNode(object);
    if (kind == &jobKind() && !asBool(valueAt(object, "spec.manualSelector")))
        removeAt(object, "spec.selector");
    // Kueue admits only what starts suspended.
    if (kind->suspendPath && valueAt(object, kind->suspendPath).is_boolean())
        setAt(object, kind->suspendPath, !labelOf(object, label::kueueQueue).isEmpty());
    return object;
}

// A claim has no owner, since it outlives its job. The mark of their common submission ties the two.
QList<Json> claimsMadeFor(const Json &workload, const Json &list)
{
    // An attempt that completes an interrupted one keeps its claims, and differs only in the last part of the mark.
    const auto submissionOf = [](const Json &object) {
        return annotationOf(object, annotation::submission).section(u'.', 0, 0);
    };
    QList<Json> claims;
    for (const Json &claim : objectsAt(list, "items")) {
        if (!submissionOf(claim).isEmpty() && submissionOf(claim) == submissionOf(workload)
            && labelOf(claim, "app.kubernetes.io/managed-by"_L1) == u"gpuperch")
            claims.append(resource::claims.object(
                {{u"metadata"_s, picked(objectAt(claim, "metadata"), {"name"})},
                 {u"spec"_s, picked(objectAt(claim, "spec"), {"accessModes", "resources", "storageClassName"})}}));
    }
    return claims;
}

} // namespace

JobSpec recalledFrom(const QList<Json> &objects)
{
    JsonArray kept;
    std::ranges::transform(objects, std::back_inserter(kept), portable);
    return Original({.text = QString::fromUtf8(jsonBytes(kept))}).spec();
}

void fetchJobSpec(ApiReader &reader, const JobRef &job, QObject *owner, const Callback<JobSpec> &done)
{
    fetchJob(reader, job, owner, [=, &reader](const Result<Reply> &reply) {
        const Json workload = objectIn(reply);
        if (labelOf(workload, "app.kubernetes.io/managed-by"_L1) != u"gpuperch") {
            done(reply.map([&workload](const Reply &) { return recalledFrom({workload}); }));
            return;
        }
        const QStringList paths{resource::jobs.labelled(job.nameSpace, label::group + u'=' + job.name),
                                resource::services.named(job.nameSpace, serviceName(job.name)),
                                resource::claims.path(job.nameSpace)};
        reader.getAll(paths, owner, [=](const QList<Result<Reply>> &lists) {
            QList<Json> objects{workload};
            for (const auto &[list, resource] : {std::pair(lists[0], resource::jobs), {lists[1], resource::services}}) {
                for (const Json &item : objectsAt(objectIn(list), "items")) {
                    if (textAt(objectsAt(item, "metadata.ownerReferences").value(0), "uid")
                        == textAt(workload, "metadata.uid"))
                        objects.append(resource.object(item));
                }
            }
            objects += claimsMadeFor(workload, objectIn(lists[2]));
            // Without its claims, a copy could not tell the original's own from those that it shares.
            const bool lacksClaims = !lists[2] && lists[2].error().kind != Error::Forbidden;
            done(lists[lacksClaims ? 2 : 0].map([&objects](const Reply &) { return recalledFrom(objects); }));
        });
    });
}

} // namespace gpuperch::k8s
