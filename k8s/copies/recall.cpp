#include "k8s/copies/recall.h"

#include "k8s/api/objects.h"
#include "k8s/copies/copyplan.h"
#include "k8s/copies/original.h"
#include "k8s/kinds/discovery.h"
#include "k8s/kinds/podsets.h"
#include "k8s/labels.h"
#include "k8s/submit/failurepolicy.h"
#include "k8s/submit/parameterservers.h"
#include "k8s/submit/services.h"

namespace gpuperch::k8s {

namespace {

void removeFrom(QJsonObject &object, const char *path, const std::function<bool(const QString &)> &isUnwanted)
{
    QJsonObject map = objectAt(object, path);
    for (const QString &key : map.keys()) {
        if (isUnwanted(key)) {
            map.remove(key);
            setAt(object, path, map);
        }
    }
}

void removeNamed(QJsonObject &object, const char *path, const std::function<bool(const QString &)> &isUnwanted)
{
    QJsonArray kept;
    const QList<QJsonObject> items = objectsAt(object, path);
    std::ranges::copy_if(items, std::back_inserter(kept),
                         [&](const QJsonObject &item) { return !isUnwanted(textAt(item, "name")); });
    if (kept.size() != items.size())
        setAt(object, path, kept.isEmpty() ? QJsonValue(QJsonValue::Undefined) : kept);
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

void forgetTheNode(QJsonObject &pod)
{
    const auto isInjected = [](const QString &name) { return name.startsWith("kube-api-access-"_L1); };
    removeFrom(pod, "spec", [](const QString &key) {
        return key == u"nodeName" || key == u"ephemeralContainers" || key == u"priority" || key == u"preemptionPolicy";
    });
    removeNamed(pod, "spec.volumes", isInjected);
    for (const char *list : {"spec.containers", "spec.initContainers"}) {
        QJsonArray containers;
        for (QJsonObject container : objectsAt(pod, list)) {
            removeNamed(container, "volumeMounts", isInjected);
            containers.append(container);
        }
        if (!containers.isEmpty())
            setAt(pod, list, containers);
    }
}

/// All that its author wrote, and nothing that belongs to its one run.
QJsonObject portable(QJsonObject object)
{
    object.remove("status"_L1);
    object["metadata"_L1] =
        picked(objectAt(object, "metadata"), {"name"_L1, "namespace"_L1, "labels"_L1, "annotations"_L1});
    const WorkloadKind *kind = servedKindOf(object).kind;
    const bool hasViewer = !annotationOf(object, annotation::boardImage).isEmpty();
    const auto unmark = [](QJsonObject &each) {
        for (const char *map : {"metadata.labels", "metadata.annotations"})
            removeFrom(each, map, isMarkOfARun);
    };
    unmark(object);
    if (!kind)
        return object;
    editTemplates(object, [&](QJsonObject &pod) {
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
    if (kind == &jobKind() && !valueAt(object, "spec.manualSelector").toBool())
        setAt(object, "spec.selector", QJsonValue::Undefined);
    // Kueue admits only what starts suspended.
    if (kind->suspendPath && valueAt(object, kind->suspendPath).isBool())
        setAt(object, kind->suspendPath, !labelOf(object, "kueue.x-k8s.io/queue-name"_L1).isEmpty());
    return object;
}

// A claim has no owner, since it outlives its job. The mark of their common submission ties the two.
QList<QJsonObject> claimsMadeFor(const QJsonObject &workload, const QJsonObject &list)
{
    // An attempt that completes an interrupted one keeps its claims, and differs only in the last part of the mark.
    const auto submissionOf = [](const QJsonObject &object) {
        return annotationOf(object, annotation::submission).section(u'.', 0, 0);
    };
    QList<QJsonObject> claims;
    for (const QJsonObject &claim : objectsAt(list, "items")) {
        if (!submissionOf(claim).isEmpty() && submissionOf(claim) == submissionOf(workload)
            && labelOf(claim, "app.kubernetes.io/managed-by"_L1) == u"gpuperch")
            claims.append(resource::claims.object(
                {{u"metadata"_s, picked(objectAt(claim, "metadata"), {"name"_L1})},
                 {u"spec"_s,
                  picked(objectAt(claim, "spec"), {"accessModes"_L1, "resources"_L1, "storageClassName"_L1})}}));
    }
    return claims;
}

} // namespace

JobSpec recalledFrom(const QList<QJsonObject> &objects)
{
    QJsonArray kept;
    std::ranges::transform(objects, std::back_inserter(kept), portable);
    return Original({.text = QString::fromUtf8(QJsonDocument(kept).toJson(QJsonDocument::Compact))}).spec();
}

void recallJob(ApiClient &client, const JobRef &job, QObject *owner, const Callback<JobSpec> &done)
{
    fetchJob(client, job, owner, [=, &client](const Result<Reply> &reply) {
        const QJsonObject workload = objectIn(reply);
        if (labelOf(workload, "app.kubernetes.io/managed-by"_L1) != u"gpuperch") {
            done(reply.map([&workload](const Reply &) { return recalledFrom({workload}); }));
            return;
        }
        const QStringList paths{resource::jobs.labelled(job.nameSpace, label::group + u'=' + job.name),
                                resource::services.named(job.nameSpace, serviceName(job.name)),
                                resource::claims.path(job.nameSpace)};
        client.getAll(paths, owner, [=](const QList<Result<Reply>> &lists) {
            QList<QJsonObject> objects{workload};
            for (const auto &[list, resource] : {std::pair(lists[0], resource::jobs), {lists[1], resource::services}}) {
                for (const QJsonObject &item : objectsAt(objectIn(list), "items")) {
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
