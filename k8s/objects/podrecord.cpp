#include "k8s/objects/labels.h"
#include "k8s/objects/podload.h"
#include "k8s/objects/podrequest.h"
#include "k8s/objects/records.h"
#include "k8s/objects/statusrules.h"

namespace gpuperch::k8s {

namespace {

QString firstLabel(const JsonView &metadata, std::initializer_list<const char *> keys)
{
    for (const char *key : keys) {
        for (const char *section : {"labels", "annotations"}) {
            if (const JsonView value = metadata[section][key]; value.exists())
                return value.string();
        }
    }
    return {};
}

QString replicaTitle(const JsonView &metadata)
{
    const QString index = firstLabel(metadata, {"training.kubeflow.org/replica-index",
                                                "batch.kubernetes.io/job-completion-index", "volcano.sh/task-index"});
    if (index.isEmpty())
        return metadata["labels"]["training.kubeflow.org/job-role"].utf8() == "launcher" ? u"launcher"_s : QString();
    const QString role = firstLabel(metadata, {label::role.data(), "training.kubeflow.org/replica-type",
                                               "training.kubeflow.org/job-role",
                                               "jobset.sigs.k8s.io/replicatedjob-name", "volcano.sh/task-spec"});
    // A job of ours with no roles has indexes only for its failure policy.
    if (role.isEmpty() && metadata["labels"].at(label::type).exists())
        return {};
    QStringList parts{role.isEmpty() ? u"pod"_s : role, firstLabel(metadata, {"jobset.sigs.k8s.io/job-index"}), index};
    parts.removeAll(QString());
    return parts.join(u'-');
}

QString strayKeyOf(const JsonView &metadata, const JsonView &owner)
{
    const QString nameSpace = metadata["namespace"].string();
    const JsonView labels = metadata["labels"];
    if (const JsonView job = labels.at(label::viewerOf); job.exists())
        return labelKey(nameSpace, label::viewerOf, job.string());
    for (const WorkloadKind &kind : workloadKinds()) {
        if (kind.strayLabel && labels[kind.strayLabel].exists())
            return labelKey(nameSpace, QLatin1StringView(kind.strayLabel), labels[kind.strayLabel].string());
    }
    // A Deployment names each of its ReplicaSets after itself and this hash.
    const QString suffix = u'-' + labels["pod-template-hash"].string();
    const QString name = owner["name"].string();
    return owner["kind"].utf8() == "ReplicaSet" && name.endsWith(suffix)
               ? deploymentKey(nameSpace, name.chopped(suffix.size()))
               : QString();
}

QString ownerKeyOf(const JsonView &metadata, const JsonView &owner, const WorkloadKind *ownerKind)
{
    // These two are often part of another workload, whose user may have no right to read them.
    const bool mayBeUnseen = ownerKind == &statefulSetKind() || owner["kind"].utf8() == "RayCluster";
    const QString stray = ownerKind && !mayBeUnseen ? QString() : strayKeyOf(metadata, owner);
    return stray.isEmpty() && ownerKind ? owner["uid"].string() : stray;
}

/// Gives a pod with GPUs what it needs to be in some row, whoever owns it.
void readFallbackRow(const JsonView &pod, const JsonView &owner, PodRecord &record)
{
    if (record.ownerKey.isEmpty() && owner.exists() && owner["kind"].utf8() != "Pod") {
        record.otherOwner = std::make_shared<const OwnerRef>(OwnerRef::decode(owner));
        record.ownerKey = record.otherOwner->uid;
    }
    JobRecord alone = JobRecord::decode(pod);
    alone.leadUid = record.ownerKey;
    alone.strayKey.clear();
    record.alone = std::make_shared<const JobRecord>(std::move(alone));
}

void readContainers(const JsonView &pod, PodRecord &record)
{
    const std::string_view mainName = mainContainerOf(pod)["name"].utf8();
    for (const bool isInit : {false, true}) {
        const std::vector<JsonView> statuses =
            pod["status"][isInit ? "initContainerStatuses" : "containerStatuses"].items();
        for (const JsonView &spec : pod["spec"][isInit ? "initContainers" : "containers"].items()) {
            const std::string_view name = spec["name"].utf8();
            const auto found =
                std::ranges::find_if(statuses, [name](const JsonView &each) { return each["name"].utf8() == name; });
            const JsonView status = found == statuses.end() ? JsonView() : *found;
            const bool runs = status["state"]["running"].exists();
            const JsonView exit = status[status["state"]["terminated"].exists() ? "state" : "lastState"]["terminated"];
            record.endedAt = std::max(record.endedAt, exit["finishedAt"].time());
            record.containers.insert(
                name == mainName ? 0 : record.containers.size(),
                {.name = spec["name"].sharedString(),
                 .isInit = isInit,
                 .hasStarted = runs || exit.exists(),
                 .hasEnded = !runs && exit.exists(),
                 .restarts = static_cast<int>(status["restartCount"].integer()),
                 .hasFailed = !runs && exit["exitCode"].integer() != 0 && spec["restartPolicy"].utf8() != "Always",
                 .exitStatus = static_cast<quint8>(exit["exitCode"].integer())});
        }
    }
}

bool hasIdledOut(const JsonView &viewer)
{
    return std::ranges::any_of(viewer["status"]["containerStatuses"].items(), [](const JsonView &status) {
        return status["state"]["terminated"]["exitCode"].integer() == idleStatus;
    });
}

} // namespace

PodRecord PodRecord::decode(const JsonView &pod)
{
    const JsonView metadata = pod["metadata"];
    const JsonView spec = pod["spec"];
    const JsonView owner = controllerOf(pod);
    const WorkloadKind *ownerKind = workloadKindOf(owner["apiVersion"].sharedString(), owner["kind"].sharedString());
    // A viewer's pod belongs to the job that it serves.
    const bool isViewer = metadata["labels"].at(label::viewerOf).exists();
    ownerKind = ownerKind == &podKind() || isViewer ? nullptr : ownerKind;

    const GpuRequest request = gpuRequestOf(pod);
    PodRecord record{.uid = metadata["uid"].string(),
                     .name = metadata["name"].string(),
                     .nameSpace = metadata["namespace"].sharedString(),
                     .title = replicaTitle(metadata),
                     .ownerKey = ownerKeyOf(metadata, owner, ownerKind),
                     .ownerKind = ownerKind,
                     .node = spec["nodeName"].sharedString(),
                     .createdAt = metadata["creationTimestamp"].time(),
                     .startedAt = std::max(pod["status"]["startTime"].time(),
                                           conditionOf(pod, "PodScheduled")["lastTransitionTime"].time()),
                     .isDeleting = metadata["deletionTimestamp"].exists(),
                     .progress = podProgress(pod),
                     .gpus = request.gpus};
    record.deviceClaims = deviceClaimsOf(record.nameSpace, spec);
    readContainers(pod, record);
    if ((isViewer || metadata["labels"].at(label::type).string() == label::viewerType) && hasIdledOut(pod))
        record.progress = {JobState::Succeeded};
    if (record.progress.state < JobState::Running)
        record.claims = claimsOf(spec);
    if (record.node.isEmpty())
        record.needs = std::make_shared<const PodNeeds>(needsOf(spec));
    if (const std::string_view phase = pod["status"]["phase"].utf8(); phase != "Succeeded" && phase != "Failed")
        record.load = std::make_shared<const PodLoad>(podLoadOf(pod));
    if (isViewer)
        record.viewing = std::make_shared<const BoardCommand>(boardIn(spec).value_or(BoardCommand()));
    if (ownerKind != &jobKind() || metadata["labels"]["jobset.sigs.k8s.io/jobset-name"].exists())
        record.image = mainContainerOf(pod)["image"].sharedString();

    const bool mayHoldGpus = !request.isEmpty() || !record.deviceClaims.isEmpty();
    if (mayHoldGpus && ownerKind != &jobKind() && !holdsSharedGpus(record.nameSpace))
        readFallbackRow(pod, owner, record);
    return record;
}

bool PodRecord::belongsTo(const JobRecord &job) const
{
    if (job.kind == &podKind())
        return uid == job.uid;
    const bool isOfOtherRole = !job.role.isEmpty() && title.section(u'-', 0, 0) != job.role;
    if (job.kind->needsGpus || (ownerKind == job.kind && !isOfOtherRole))
        return ownerKey == job.uid || (!ownerKey.isEmpty() && ownerKey == job.strayKey);
    return createdAt >= job.row.createdAt;
}

bool holdsSharedGpus(const QString &nameSpace)
{
    return nameSpace == u"kai-resource-reservation" || nameSpace == u"runai-reservation";
}

} // namespace gpuperch::k8s
