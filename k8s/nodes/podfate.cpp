#include "k8s/nodes/podfate.h"

#include "k8s/objects/labels.h"
#include "k8s/objects/podrequest.h"
#include "k8s/objects/records.h"

namespace gpuperch::k8s {

namespace {

// Sidecars, such as a mesh's proxy, have scratch volumes that hold nobody's work.
QStringList scratchFoldersOf(const JsonView &pod)
{
    QStringList folders;
    for (const JsonView &volume : pod["spec"]["volumes"].items()) {
        if (!volume["emptyDir"].exists() && !volume["ephemeral"].exists())
            continue;
        for (const JsonView &mount : mainContainerOf(pod)["volumeMounts"].items()) {
            // A volume with propagation is only the place where a bucket is mounted.
            if (mount["name"].utf8() == volume["name"].utf8() && mount["mountPath"].utf8() != "/dev/shm"
                && !mount["readOnly"].boolean() && !mount["mountPropagation"].exists())
                folders.append(mount["mountPath"].string());
        }
    }
    return folders;
}

// An evicted pod has the condition DisruptionTarget.
bool matchesEviction(const JsonView &rule, int status)
{
    if (const JsonView codes = rule["onExitCodes"]; codes.exists()) {
        const bool isListed = std::ranges::any_of(codes["values"].items(),
                                                  [status](const JsonView &code) { return code.integer() == status; });
        return isListed == (codes["operator"].utf8() == "In");
    }
    return std::ranges::any_of(rule["onPodConditions"].items(), [](const JsonView &pattern) {
        return pattern["type"].utf8() == "DisruptionTarget" && pattern["status"].utf8() != "False";
    });
}

} // namespace

NodePodRecord NodePodRecord::decode(const JsonView &pod)
{
    const JsonView metadata = pod["metadata"];
    const JsonView owner = controllerOf(pod);
    const std::string_view kind = owner["controller"].boolean() ? owner["kind"].utf8() : std::string_view();
    const QString type = metadata["labels"].at(label::type).string();
    // gpuperch makes these again when they are needed, and they keep nothing.
    const bool isServant =
        metadata["labels"].at(label::viewerOf).exists() || type == label::viewerType || type == label::helperType;

    NodePodRecord record{{.uid = metadata["uid"].string(),
                          .nameSpace = metadata["namespace"].string(),
                          .name = metadata["name"].string(),
                          .controller = owner["uid"].string(),
                          .fate = NodePod::MayFail,
                          .scratchFolders = isServant ? QStringList() : scratchFoldersOf(pod),
                          .isInteractive = type == nameOf(JobType::Interactive).toLower() && !boardIn(pod["spec"]),
                          .isLeaving = metadata["deletionTimestamp"].exists(),
                          .gpus = gpuRequestOf(pod).gpus,
                          .needs = needsOf(pod["spec"])}};
    if (kind == "DaemonSet" || metadata["annotations"]["kubernetes.io/config.mirror"].exists())
        record.pod.fate = NodePod::Stays;
    else if (isServant || holdsSharedGpus(record.pod.nameSpace) || kind == "ReplicaSet" || kind == "StatefulSet"
             || kind == "ReplicationController")
        record.pod.fate = NodePod::Restarts;
    else if (kind.empty())
        record.pod.fate = NodePod::Lost;
    else if (kind == "Job" && owner["apiVersion"].utf8() == "batch/v1")
        record.jobName = owner["name"].string();
    record.claims = claimsOf(pod["spec"]);
    record.hasEnded = pod["status"]["phase"].utf8() == "Succeeded" || pod["status"]["phase"].utf8() == "Failed";
    if (metadata["deletionGracePeriodSeconds"].integer(-1) == 0)
        record.releasedAt = metadata["deletionTimestamp"].time();
    record.indexFailures = metadata["annotations"]["batch.kubernetes.io/job-index-failure-count"].string().toLongLong();
    return record;
}

// A finalizer is normally taken off within seconds, but one that has been forgotten stays for ever.
bool NodePodRecord::isSettled(qint64 now) const
{
    constexpr qint64 finalizerSeconds = 10;
    return hasEnded && (!pod.isLeaving || (releasedAt > 0 && qAbs(now - releasedAt) > finalizerSeconds));
}

NodePod::Fate fateUnder(const JsonView &job, const NodePodRecord &record, qint64 evictedCount)
{
    const JsonView spec = job["spec"];
    const std::vector<JsonView> rules = spec["podFailurePolicy"]["rules"].items();
    const bool isOutOfAttempts = job["status"]["failed"].integer() + evictedCount > spec["backoffLimit"].integer(6)
                                 || record.indexFailures >= spec["backoffLimitPerIndex"].integer(INT_MAX);
    const auto failsWith = [&](int status) {
        const auto rule =
            std::ranges::find_if(rules, [status](const JsonView &each) { return matchesEviction(each, status); });
        const std::string_view action = rule == rules.end() ? "Count" : (*rule)["action"].utf8();
        return action.starts_with("Fail") || (action == "Count" && isOutOfAttempts);
    };
    // A program ends with 143 if the signal stops it, and with 137 if it has to be killed.
    if (failsWith(143))
        return NodePod::Fails;
    // The workers of distributed training usually fail when one of them goes.
    const bool hasPeers = spec["parallelism"].integer(1) > 1 || job["metadata"]["labels"].at(label::role).exists()
                          || controllerOf(job)["kind"].utf8() == "JobSet";
    return hasPeers || failsWith(137) ? NodePod::MayFail : NodePod::Restarts;
}

} // namespace gpuperch::k8s
