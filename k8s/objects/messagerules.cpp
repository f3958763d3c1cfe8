#include "k8s/objects/messagerules.h"

#include "base/text.h"
#include "models/rules/diagnosis/placementrules.h"

#include <QRegularExpression>

namespace gpuperch::k8s {

namespace {

using Match = QRegularExpressionMatch;

/// Applies when its pattern occurs. In `sentence` and the remedy's value, %1 and %2 stand for the pattern's groups.
struct MessageRule
{
    MessageRule(const QString &pattern, Reason reason, QString sentence, Remedy remedy = {})
        : pattern(pattern), reason(reason), sentence(std::move(sentence)), remedy(std::move(remedy))
    {
    }

    QRegularExpression pattern;
    Reason reason;
    QString sentence;
    Remedy remedy;
};

QString filledIn(QString text, const Match &match)
{
    return text.replace("%2"_L1, match.captured(2)).replace("%1"_L1, match.captured(1));
}

Progress readBy(const QList<MessageRule> &rules, JobState state, const QString &said)
{
    for (const MessageRule &rule : rules) {
        if (const Match match = rule.pattern.match(said); match.hasMatch())
            return {state,
                    rule.reason,
                    filledIn(rule.sentence, match),
                    said,
                    {rule.remedy.action, filledIn(rule.remedy.value, match)}};
    }
    return {};
}

} // namespace

Progress readSchedulerMessage(const QString &said, double gpus)
{
    // clang-format off
    static const QList<MessageRule> rules{
        {uR"re(persistentvolumeclaim "([^"]+)" not found)re"_s, Reason::VolumeMissing, Tr::tr("The storage (claim) %1 does not exist."), {Remedy::CreateClaim, u"%1"_s}},
        {uR"re(persistentvolumeclaim "([^"]+)" is being deleted)re"_s, Reason::VolumeMissing, Tr::tr("The storage (claim) %1 is being deleted."), {Remedy::EditVolumes}},
        {u"ReadWriteOncePod"_s, Reason::VolumeBusy, Tr::tr("Its storage can be used by one job at a time (ReadWriteOncePod), and another is using it.")},
        {u"unbound immediate"_s, Reason::VolumeMissing, Tr::tr("Waiting for its storage (claim) to be created.")},
        {uR"(Queue '([^']+)' does not exist)"_s, Reason::PolicyRefused, Tr::tr("The queue %1 does not exist.")},
        {u"Non-preemptible workload is over quota"_s, Reason::QuotaExceeded, Tr::tr("Waiting because its queue has used up its GPUs. Only a job that may be interrupted (--preemptible) can borrow more.")},
        {u"quota has reached the allowable limit"_s, Reason::QuotaExceeded, Tr::tr("Waiting for room under its queue's limit.")},
        {uR"(are required for gang scheduling|pod group is not ready|tasks in gang unschedulable|Pod \S+ can possibly be assigned|due to PodGroup minMember|cannot find enough sibling pods)"_s, Reason::Unschedulable, gangSentence()},
        {u"cannot allocate all claims"_s, Reason::Unschedulable, Tr::tr("Waiting for a node on which the devices that it asks for (through DRA) are free.")},
        {u"enough resources: GPU memory"_s, Reason::Unschedulable, Tr::tr("Waiting for a GPU with enough free memory.")},
        {uR"(Insufficient (\S+\.com/gpu|gpu\.intel\.com)|enough resources: GPUs)"_s, Reason::InsufficientGPUs, {}},
        {u"Insufficient cpu|enough resources: CPU"_s, Reason::Unschedulable, Tr::tr("Waiting for a node with enough free CPU."), {Remedy::EditResources}},
        {u"Insufficient memory|enough resources: memory"_s, Reason::Unschedulable, Tr::tr("Waiting for a node with enough free memory."), {Remedy::EditResources}},
        {u"persistent volumes to bind"_s, Reason::VolumeMissing, Tr::tr("Waiting for its storage (claim) to be created.")},
        {u"volume node affinity|PersistentVolume's node affinity"_s, Reason::VolumeBusy, Tr::tr("One of its volumes is tied to a node that cannot run this job."), {Remedy::EditVolumes}},
        {u"^(?!.*didn't match).*untolerated taint"_s, Reason::Tainted, Tr::tr("The nodes are reserved for other work (tainted), and it has no toleration for them.")},
        {u"."_s, Reason::Unschedulable, Tr::tr("No node suits it at the moment.")},
        {{}, Reason::None, Tr::tr("Waiting for a node.")},
    };
    // clang-format on
    Progress progress = readBy(rules, JobState::Pending, said);
    if (progress.reason == Reason::InsufficientGPUs)
        progress.message = Tr::tr("Waiting for a node with %1 free.").arg(gpuCountText(gpus));

    // Without reading the nodes, one cannot tell whether the tainted ones have GPUs.
    static const QRegularExpression ownTaint(
        uR"(untolerated taint \{(?!node(?:-role)?\.kubernetes\.io/)([^:]+): ([^}]*)\})"_s);
    const Match taint = ownTaint.match(said);
    if (taint.hasMatch() && (progress.reason == Reason::InsufficientGPUs || progress.reason == Reason::Tainted)) {
        progress.message =
            progress.reason == Reason::Tainted
                ? Tr::tr("The nodes are reserved for other work (the taint %1), and it has no toleration for them.")
                      .arg(taint.captured(1))
                : Tr::tr("Some nodes are reserved for other work (the taint %1), and the others lack %2 free.")
                      .arg(taint.captured(1), gpuCountText(gpus));
        progress.remedy = toleratingRemedy({taint.captured(1), taint.captured(2)});
    } else if (progress.reason == Reason::InsufficientGPUs && said.contains("untolerated taint(s)"_L1)) {
        // Since Kubernetes 1.34.2, the scheduler does not name the taint, which may be only the control plane's.
        progress.message += u' ' + Tr::tr("Some nodes have a taint, which reserves them for other work.");
    }
    return progress;
}

Progress readPodRefusal(const QString &said)
{
    static const QRegularExpression quota(
        uR"(exceeded quota: (\S+), requested: ([^=]+)=([^,]+)\S* used: [^=]+=([^,]+)\S* limited: [^=]+=([^,\s]+))"_s);
    if (const Match match = quota.match(said); match.hasMatch()) {
        const QString resource = match.captured(2).remove("requests."_L1);
        const int room = match.captured(5).toInt() - match.captured(4).toInt();
        const QString message =
            resource == u"nvidia.com/gpu"
                ? Tr::tr("Needs %1; the quota “%2” has %3 of %4 left.")
                      .arg(gpuCountText(match.captured(3).toDouble()), match.captured(1),
                           QString::number(std::max(room, 0)), match.captured(5))
                : Tr::tr("Needs %1 of %2; %3 of the %4 in the quota “%5” are taken.")
                      .arg(match.captured(3), resource, match.captured(4), match.captured(5), match.captured(1));
        return {JobState::Queued, Reason::QuotaExceeded, message, said,
                resource == u"nvidia.com/gpu" && room > 0 ? Remedy{Remedy::UseGpus, QString::number(room)} : Remedy()};
    }
    // clang-format off
    static const QList<MessageRule> rules{
        {uR"(failed quota: (\S+): must specify ([\w.]+))"_s, Reason::PolicyRefused, Tr::tr("The quota %1 requires every job to state its %2."), {Remedy::EditResources}},
        {uR"re(violates PodSecurity "(\w+))re"_s, Reason::PolicyRefused, Tr::tr("It asks for something that this namespace's security rules (Pod Security, %1) forbid.")},
        {uR"(must be in the ranges: \[(\d+), (\d+)\])"_s, Reason::PolicyRefused, Tr::tr("Its user ID must be from %1 to %2. Leave it out, and the cluster chooses one.")},
        {uR"re(serviceaccount "([^"]+)" not found)re"_s, Reason::ConfigMissing, Tr::tr("The service account %1 does not exist.")},
        {uR"((?:maximum|minimum) (\S+) usage per)"_s, Reason::PolicyRefused, Tr::tr("Its %1 is outside the namespace's limits."), {Remedy::EditResources}},
        {{}, Reason::PolicyRefused, Tr::tr("The cluster refuses to create its pod.")},
    };
    // clang-format on
    return readBy(rules, JobState::Pending, said);
}

Progress readConfigFault(const QString &said)
{
    // clang-format off
    static const QList<MessageRule> rules{
        {uR"re(secret "([^"]+)" not found)re"_s, Reason::ConfigMissing, Tr::tr("The Secret %1 does not exist."), {Remedy::EditSecrets}},
        {uR"re(configmap "([^"]+)" not found)re"_s, Reason::ConfigMissing, Tr::tr("The ConfigMap %1 does not exist.")},
        {uR"(couldn't find key (\S+) in Secret \S+/(\S+))"_s, Reason::ConfigMissing, Tr::tr("The Secret %2 has no key %1."), {Remedy::EditSecrets}},
        {uR"(couldn't find key (\S+) in ConfigMap \S+/(\S+))"_s, Reason::ConfigMissing, Tr::tr("The ConfigMap %2 has no key %1.")},
        {u"runAsNonRoot"_s, Reason::PolicyRefused, Tr::tr("It may not run as root, and names no other user. Give it a user ID.")},
        {u"no command specified"_s, Reason::CommandNotFound, Tr::tr("Neither the job nor its image gives a command."), {Remedy::EditCommand}},
        {u"(.{0,200})"_s, Reason::ConfigMissing, Tr::tr("Cannot start: %1.")},
    };
    // clang-format on
    return readBy(rules, JobState::Starting, said);
}

Progress readEviction(const QString &said)
{
    // clang-format off
    static const QList<MessageRule> rules{
        {u"low on resource: memory"_s, Reason::Evicted, Tr::tr("Its pod was evicted because the node ran short of memory. Reserve as much as it uses."), {Remedy::EditResources}},
        {u"low on resource: (ephemeral-storage|inodes)"_s, Reason::Evicted, Tr::tr("Its pod was evicted because the node ran short of disk. Write large files to a volume."), {Remedy::EditVolumes}},
        {uR"(EmptyDir volume "shared-memory")"_s, Reason::Evicted, Tr::tr("Its pod was evicted for using more than the size of its /dev/shm."), {Remedy::EnlargeSharedMemory}},
        {u"ephemeral (local )?storage|EmptyDir volume"_s, Reason::Evicted, Tr::tr("Its pod was evicted for using more disk than its limit. Write large files to a volume."), {Remedy::EditVolumes}},
        {u"node no longer exists|due to NoExecute taint|node is out of service|node shutdown"_s, Reason::Evicted, Tr::tr("Its node was lost or shut down."), {Remedy::RunAgain}},
        {{}, Reason::Evicted, Tr::tr("The cluster evicted its pod."), {Remedy::RunAgain}},
    };
    // clang-format on
    return readBy(rules, JobState::Failed, said);
}

Progress readWarning(const QString &reason, const QString &said)
{
    // clang-format off
    static const QList<MessageRule> mountRules{
        {uR"((?:Multi-Attach|Waiting for detach).*used by pod\(s\) ([\w.-]+))"_s, Reason::VolumeBusy, Tr::tr("A volume is in use on another node, by the pod %1.")},
        {u"Multi-Attach|Waiting for detach"_s, Reason::VolumeBusy, Tr::tr("A volume is in use on another node.")},
        {u"failed to find the sidecar container"_s, Reason::VolumeMissing, Tr::tr("A bucket cannot be mounted without the pod annotation gke-gcsfuse/volumes=true.")},
        {u"hostPath type check failed: (.+) is not a directory"_s, Reason::VolumeMissing, Tr::tr("The folder %1 does not exist on the node."), {Remedy::EditVolumes}},
        {{}, Reason::VolumeMissing, Tr::tr("A volume cannot be mounted."), {Remedy::EditVolumes}},
    };
    static const QList<MessageRule> storageRules{
        {uR"re(storageclass\S* "([^"]+)" not found)re"_s, Reason::VolumeMissing, Tr::tr("Its storage (claim) asks for the storage class %1, which does not exist."), {Remedy::EditVolumes}},
        {{}, Reason::VolumeMissing, Tr::tr("The cluster cannot create the storage (claim) that it asks for. Check the size and the storage class.")},
    };
    static const QList<MessageRule> sandboxRules{
        {uR"re(no runtime for "([^"]+)" is configured|failed to find runtime handler (\S+))re"_s, Reason::ConfigMissing, Tr::tr("Its node does not have the container runtime %1%2.")},
        {{}, Reason::ConfigMissing, Tr::tr("Its node cannot prepare its container or network, and keeps trying. If this lasts, tell an admin.")},
    };
    // clang-format on
    static const QStringList refusals{u"FailedCreate"_s,           u"FailedCreatePod"_s,
                                      u"JobCreationFailed"_s,      u"TrainJobResourcesCreationFailed"_s,
                                      u"MPIJobFailedValidation"_s, u"FailedToCreateHeadPod"_s,
                                      u"FailedToCreateWorkerPod"_s};
    static const QRegularExpression missingConfig(uR"((secret|configmap) "[^"]+" not found)"_s);
    if (refusals.contains(reason) || (reason == u"MPIJobFailed" && said.contains("pod created failed"_L1)))
        return readPodRefusal(said);
    // Volcano creates a job's pods only once its queue has room for them all.
    if (reason == u"PodGroupPending")
        return {JobState::Queued, Reason::WaitingInQueue, Tr::tr("Waiting until Volcano has room for all of its pods."),
                said};
    if (reason == u"FailedCreatePodSandBox")
        return readBy(sandboxRules, JobState::Starting, said);
    if (reason == u"ProvisioningFailed")
        return readBy(storageRules, JobState::Pending, said);
    if (reason == u"FailedMount" || reason == u"FailedAttachVolume")
        return missingConfig.match(said).hasMatch() ? readConfigFault(said)
                                                    : readBy(mountRules, JobState::Starting, said);
    return {};
}

std::optional<Progress> readScaling(const QString &reason, const QString &said)
{
    const auto saying = [&said](const QString &sentence) {
        return Progress{JobState::Pending, Reason::None, sentence, said};
    };
    if (reason == u"TriggeredScaleUp" || (reason == u"Nominated" && said.contains("nodeclaim"_L1)))
        return saying(Tr::tr("The cluster is adding a node for it, which can take several minutes."));
    if (reason == u"NotTriggerScaleUp" && said.contains("in backoff after failed scale-up"_L1))
        return saying(Tr::tr("The cluster could not get a new node for it, and will try again."));
    if ((reason == u"NotTriggerScaleUp" && said.contains("max node group size reached"_L1))
        || (reason == u"FailedScheduling" && said.contains("exceed limits for nodepool"_L1)))
        return saying(Tr::tr("Waiting for room, since the cluster may add no more nodes."));
    if (reason == u"NotTriggerScaleUp"
        || (reason == u"FailedScheduling" && said.startsWith("Failed to schedule pod"_L1)))
        return saying({});
    return std::nullopt;
}

QString readPreemption(const QString &reason, const QString &said)
{
    static const QRegularExpression preemptor(
        uR"(was preempted by .*?workload (\S+?)/(?:pg-)?(\S+?)(-[0-9a-f-]{36})?\.?(\s|\z))"_s);
    if (reason != u"Evict")
        return {};
    const Match match = preemptor.match(said);
    return match.hasMatch() ? Tr::tr("It was preempted by %1/%2.").arg(match.captured(1), match.captured(2))
                            : Tr::tr("Its scheduler preempted it.");
}

QString gangSentence()
{
    return Tr::tr("Waiting for room for all of its pods at once.");
}

} // namespace gpuperch::k8s
