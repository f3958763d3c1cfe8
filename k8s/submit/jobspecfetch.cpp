#include "k8s/submit/jobspecfetch.h"

#include "k8s/manifests/deviceclaims.h"
#include "k8s/manifests/failurepolicy.h"
#include "k8s/manifests/gang.h"
#include "k8s/manifests/manifests.h"
#include "k8s/manifests/original.h"
#include "k8s/manifests/parameterservers.h"
#include "k8s/manifests/runwiring.h"
#include "k8s/manifests/services.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podsets.h"
#include "k8s/objects/queuerecords.h"
#include "k8s/objects/sitedefaults.h"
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
        uR"(\A(controller-uid|job-name|kubeflow-resource-stopped|gpuperch/(incomplete|submission|stamp|sweep|sweep-mark|numbered|suspended-because)|pipeline/runid|pipeline/persistedFinalState)"
        uR"(|kubectl\.kubernetes\.io/last-applied-configuration|batch\.kubernetes\.io/.*|cni\.projectcalico\.org/.*|pod-group-name)"
        uR"(|kueue\.x-k8s\.io/(workload|podset|local-queue-name|cluster-queue-name|workload-slice-name)|scheduling\.volcano\.sh/group-name|volcano\.sh/(job-name|job-namespace))"
        uR"(|workflows\.argoproj\.io/(creator.*|completed|phase|workflow-archiving-status)|runai-(calculated|current|running|pending|used|total).*)\z)"_s);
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

// Argo stops a Workflow by writing one of these into it, and a copy that had them would end at once.
void forgetTheStop(Json &workflow)
{
    removeAt(workflow, "spec.shutdown");
    if (valueAt(workflow, "spec.activeDeadlineSeconds") == 0)
        removeAt(workflow, "spec.activeDeadlineSeconds");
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
    unwireGang(object);
    editTemplates(object, unclaimDevices);
    unwireRun(object);
    editTemplates(object, [&](Json &pod) {
        unmark(pod);
        unwireParameterServers(pod);
        removeFrom(pod, "metadata", [](const QString &key) { return key == u"creationTimestamp"; });
        removeNamed(pod, "spec.schedulingGates",
                    [](const QString &name) { return name.startsWith("kueue.x-k8s.io/"_L1); });
        // The plan adds these again, where they are needed.
        removeNamed(pod, "spec.initContainers", [hasViewer](const QString &name) {
            return name == folderMakerName || (hasViewer && name == u"tensorboard");
        });
    });
    untolerateEvictions(object);
    if (std::string_view(kind->name) == "Workflow")
        forgetTheStop(object);
    if (kind == &podKind())
        forgetTheNode(object);
    if (kind == &jobKind() && !asBool(valueAt(object, "spec.manualSelector")))
        removeAt(object, "spec.selector");
    if (labelOf(object, label::kueueQueue) == label::heldQueue)
        takeMember(object["metadata"]["labels"], label::kueueQueue);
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
        if (!submissionOf(claim).isEmpty() && submissionOf(claim) == submissionOf(workload) && isMadeByGpuperch(claim))
            claims.append(resource::claims.object(
                {{u"metadata"_s, picked(objectAt(claim, "metadata"), {"name"})},
                 {u"spec"_s, picked(objectAt(claim, "spec"), {"accessModes", "resources", "storageClassName"})}}));
    }
    return claims;
}

// Kueue adds the chosen flavor's selector and tolerations to the job, and keeps the job's own in its Workload.
Json withoutFlavor(Json job, const QList<Json> &kueueWorkloads)
{
    const auto own = std::ranges::find(kueueWorkloads, textAt(job, "metadata.uid"),
                                       [](const Json &each) { return textAt(each, "metadata.ownerReferences.0.uid"); });
    const QList<Json> sets = own == kueueWorkloads.end() ? QList<Json>() : objectsAt(*own, "spec.podSets");
    editRoles(job, [&sets](Json &pod, const QString &role) {
        const QString marked = labelOf(pod, "kueue.x-k8s.io/podset"_L1);
        for (const Json &set : sets) {
            if (sets.size() > 1 && textAt(set, "name") != (marked.isEmpty() ? role.toLower() : marked))
                continue;
            for (const char *key : {"nodeSelector", "tolerations"})
                setMember(pod["spec"], key, memberOf(objectAt(set, "template.spec"), key));
        }
    });
    return job;
}

void recallWithoutFlavors(ApiReader &reader, const QList<Json> &objects, QObject *owner, const Callback<JobSpec> &done)
{
    if (labelOf(objects.first(), label::kueueQueue).isEmpty()) {
        done(recalledFrom(objects));
        return;
    }
    fetchPreferredVersion(reader, kueueGroup, owner, [=, &reader](const Result<QByteArray> &version) {
        if (!version || version->isEmpty()) {
            done(version.map([&objects](const QByteArray &) { return recalledFrom(objects); }));
            return;
        }
        QStringList uids;
        for (const Json &object : objects)
            uids += runsPods(object) ? QStringList{textAt(object, "metadata.uid")} : QStringList();
        const QString path = Resource{"Workload", version->constData(), "workloads"}.labelled(
            textAt(objects.first(), "metadata.namespace"), u"kueue.x-k8s.io/job-uid in (%1)"_s.arg(uids.join(u',')));
        reader.get(path, owner, [objects, done](const Result<Reply> &list) {
            QList<Json> restored;
            for (const Json &object : objects)
                restored.append(withoutFlavor(object, objectsAt(objectIn(list), "items")));
            done(list || isForbiddenOrNotFound(list.error()) ? Result<JobSpec>(recalledFrom(restored))
                                                             : failure(list.error()));
        });
    });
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
        if (const WorkloadKind *kind = servedKindOf(workload).kind; kind && kind->needsGpus) {
            done(failure({Error::Refused, Tr::tr("A %1 cannot be copied, since the copy would have the same labels and "
                                                 "could take over the original's pods and network traffic. Edit what "
                                                 "“gpuperch manifest %2” prints, and submit that with -f.")
                                              .arg(kindIn(workload), job.name)}));
            return;
        }
        if (!isMadeByGpuperch(workload)) {
            reply ? recallWithoutFlavors(reader, {workload}, owner, done) : done(failure(reply.error()));
            return;
        }
        const QStringList paths{resource::jobs.labelled(job.nameSpace, label::group + u'=' + job.name),
                                resource::services.named(job.nameSpace, serviceName(job.name)),
                                resource::claims.path(job.nameSpace)};
        reader.getAll(paths, owner, [=, &reader](const QList<Result<Reply>> &lists) {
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
            const Result<Reply> &needed = lists[lacksClaims ? 2 : 0];
            needed ? recallWithoutFlavors(reader, objects, owner, done) : done(failure(needed.error()));
        });
    });
}

} // namespace gpuperch::k8s
