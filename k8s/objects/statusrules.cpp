#include "k8s/objects/statusrules.h"

#include "base/text.h"
#include "k8s/objects/messagerules.h"
#include "k8s/objects/podrequest.h"
#include "k8s/objects/records.h"
#include "models/rules/diagnosis/rules.h"

namespace gpuperch::k8s {

namespace {

/// One container of a pod: as it was asked for, and as it is.
struct ContainerFacts
{
    JsonView spec;
    JsonView status;
    bool isMain = false;

    [[nodiscard]] JsonView waiting() const { return status["state"]["waiting"]; }
};

std::optional<Progress> ranOutOfMemory(const JsonView &container, const JsonView &exit)
{
    if (exit["reason"].utf8() != "OOMKilled")
        return std::nullopt;
    const QString limit = container["resources"]["limits"]["memory"].string();
    if (limit.isEmpty())
        return Progress{JobState::Failed,
                        Reason::OutOfMemory,
                        Tr::tr("The node ran out of memory (not GPU memory)."),
                        {},
                        {Remedy::EditResources}};
    return Progress{JobState::Failed,
                    Reason::OutOfMemory,
                    Tr::tr("Out of memory (limit %1; not GPU memory).").arg(limit),
                    {},
                    {Remedy::RaiseMemory, limit}};
}

// Our scripts leave one of these words as the container's last message: see run.sh and watch-peers.sh.
std::optional<Progress> failedBeforeItsProgram(const JsonView &, const JsonView &exit)
{
    const std::string_view said = exit["message"].utf8();
    if (said.starts_with("gpuperch-install:"))
        return Progress{JobState::Failed,
                        Reason::InstallFailed,
                        Tr::tr("Its requirements could not be installed, so the program has not started."),
                        {},
                        {Remedy::ShowLogs}};
    if (said.starts_with("gpuperch-code:"))
        return Progress{JobState::Failed, Reason::CodeMissing,
                        Tr::tr("The code that was sent to its volume is not there any more, or not on this node. Send "
                               "it again with “gpuperch run”.")};
    if (said.starts_with("gpuperch-folder:"))
        return Progress{JobState::Failed,
                        Reason::VolumeMissing,
                        Tr::tr("Its folder could not be made. The volume may be full, or the job's user may not be "
                               "allowed to write to it."),
                        {},
                        {Remedy::ShowLogs}};
    if (said.starts_with("gpuperch-peers:"))
        return Progress{JobState::Failed,
                        Reason::InsufficientGPUs,
                        Tr::tr("Some of its workers never got a node, so the others gave back their GPUs. Run it again "
                               "when there is room for all, or with fewer."),
                        {},
                        {Remedy::EditResources}};
    if (said.starts_with("gpuperch-tools:"))
        return Progress{JobState::Failed,
                        Reason::CommandNotFound,
                        Tr::tr("Its image lacks basic commands that a run needs (the core utilities or BusyBox). Use "
                               "an image that has them."),
                        {},
                        {Remedy::EditImage}};
    return std::nullopt;
}

// The kubelet makes up an exit status of 137 for it.
std::optional<Progress> wasLostByItsNode(const JsonView &, const JsonView &exit)
{
    if (exit["reason"].utf8() != "ContainerStatusUnknown")
        return std::nullopt;
    return Progress{JobState::Failed,
                    Reason::Evicted,
                    Tr::tr("Its node lost the container, as happens when a node restarts."),
                    {},
                    {Remedy::RunAgain}};
}

// A "requirement error" means that the image wants a newer driver, which other nodes are unlikely to have.
std::optional<Progress> couldNotGetItsGpus(const JsonView &, const JsonView &exit)
{
    const QString said = exit["message"].string();
    if (exit["reason"].utf8() != "StartError" || !said.contains("nvidia-container-cli"_L1)
        || said.contains("requirement error"_L1))
        return std::nullopt;
    return Progress{JobState::Failed,
                    Reason::NodeFault,
                    Tr::tr("Its node could not give the container its GPUs."),
                    {},
                    {Remedy::RunElsewhere}};
}

std::optional<Progress> lackedItsProgram(const JsonView &container, const JsonView &exit)
{
    const QString said = exit["message"].string();
    const QString program = container["command"].strings().value(0);
    QString message;
    // A viewer's own script starts TensorBoard.
    if (exit["exitCode"].integer() == 127 && container["args"].strings().value(0) == u"tensorboard")
        message = Tr::tr("The image has no program %1.").arg(u"tensorboard");
    else if (exit["exitCode"].integer() == 127)
        message = Tr::tr("A command was not found (exit status 127).");
    else if (exit["exitCode"].integer() == 128 && said.contains("exec"_L1)
             && (said.contains("not found"_L1) || said.contains("no such file"_L1)))
        message = program.isEmpty() ? Tr::tr("The image has no such program.")
                                    : Tr::tr("The image has no program %1.").arg(program);
    else
        return std::nullopt;
    return Progress{JobState::Failed, Reason::CommandNotFound, message, {}, {Remedy::EditCommand}};
}

std::optional<Progress> exitedBadly(const JsonView &, const JsonView &exit)
{
    const qint64 code = exit["exitCode"].integer();
    const QHash<qint64, QString> sentences{
        {126, Tr::tr("A command could not be run (exit status 126); it may not be executable.")},
        {135, Tr::tr("Ended by a bus error (exit status 135), perhaps for lack of shared memory.")},
        {137, Tr::tr("Killed (exit status 137), perhaps out of memory.")},
        {139, Tr::tr("Crashed with a segmentation fault (exit status 139).")},
    };
    return Progress{JobState::Failed,
                    Reason::ExitCode,
                    sentences.value(code, Tr::tr("Ended with exit status %1.").arg(code)),
                    {},
                    {Remedy::ShowLogs}};
}

constexpr std::array exitRules{ranOutOfMemory,     wasLostByItsNode, failedBeforeItsProgram,
                               couldNotGetItsGpus, lackedItsProgram, exitedBadly};

Progress failedExit(const ContainerFacts &container, const JsonView &exit)
{
    Progress progress = *firstFinding(exitRules, container.spec, exit);
    progress.evidence = exit["message"].string();
    if (!container.isMain) {
        progress.message = Tr::tr("Container %1: %2").arg(container.spec["name"].string(), progress.message);
        // A copy changes only the main container.
        progress.remedy = {Remedy::ShowLogs};
    }
    return progress;
}

std::optional<Progress> hasFailed(const ContainerFacts &container)
{
    const JsonView exit = container.status["state"]["terminated"];
    // A sidecar is stopped by a signal when the work is done, which is no failure.
    if (exit["exitCode"].integer() == 0 || container.spec["restartPolicy"].utf8() == "Always")
        return std::nullopt;
    return failedExit(container, exit);
}

std::optional<Progress> lacksItsImage(const ContainerFacts &container)
{
    if (container.waiting()["reason"].utf8().find("Image") == std::string_view::npos)
        return std::nullopt;
    const QString said = container.waiting()["message"].string();
    const QString sentence =
        said.contains("short name mode is enforcing"_L1)
            ? Tr::tr(
                  "Cannot pull the image %1, because this cluster needs its registry in the name, as in docker.io/….")
        : said.contains("no match for platform"_L1) || said.contains("no image found in manifest list"_L1)
            ? Tr::tr("The image %1 was not built for the kind of processor that its node has.")
            : Tr::tr("Cannot pull the image %1.");
    return Progress{JobState::Starting,
                    Reason::ImagePull,
                    sentence.arg(container.spec["image"].string()),
                    said,
                    {container.isMain ? Remedy::EditImage : Remedy::None}};
}

std::optional<Progress> cannotBeSetUp(const ContainerFacts &container)
{
    if (!container.waiting()["reason"].utf8().starts_with("CreateContainer"))
        return std::nullopt;
    return readConfigFault(container.waiting()["message"].string());
}

std::optional<Progress> keepsRestarting(const ContainerFacts &container)
{
    if (const std::string_view reason = container.waiting()["reason"].utf8();
        reason != "CrashLoopBackOff" && reason != "RunContainerError")
        return std::nullopt;
    return failedExit(container, container.status["lastState"]["terminated"]);
}

constexpr std::array containerRules{hasFailed, lacksItsImage, cannotBeSetUp, keepsRestarting};

std::optional<Progress> hasSucceeded(const JsonView &pod)
{
    return pod["status"]["phase"].utf8() == "Succeeded" ? std::optional(Progress{JobState::Succeeded}) : std::nullopt;
}

std::optional<Progress> wasStoppedByTheCluster(const JsonView &pod)
{
    const JsonView status = pod["status"];
    const JsonView disruption = conditionOf(pod, "DisruptionTarget");
    if (status["phase"].utf8() != "Failed")
        return std::nullopt;
    if (status["reason"].utf8() == "DeadlineExceeded")
        return Progress{JobState::Failed,
                        Reason::DeadlineExceeded,
                        Tr::tr("Stopped at its time limit."),
                        status["message"].string(),
                        {pod["metadata"]["ownerReferences"].exists() ? Remedy::None : Remedy::RaiseTimeLimit}};
    if (status["reason"].utf8() == "UnexpectedAdmissionError")
        return Progress{JobState::Failed,
                        Reason::NodeFault,
                        Tr::tr("Its node could not give it the GPUs or other devices that it was promised."),
                        status["message"].string(),
                        {Remedy::RunElsewhere}};
    if (!disruption.exists() && status["reason"].utf8() != "Evicted")
        return std::nullopt;
    const QString said = (disruption.exists() ? disruption : status)["message"].string();
    if (disruption["reason"].utf8() == "PreemptionByScheduler")
        return Progress{JobState::Failed,
                        Reason::Evicted,
                        Tr::tr("Its pod had to make way for one of higher priority."),
                        said,
                        {Remedy::RunAgain}};
    return readEviction(said.isEmpty() ? status["message"].string() : said);
}

std::optional<Progress> hasTroubledContainer(const JsonView &pod)
{
    const std::string_view mainName = mainContainerOf(pod)["name"].utf8();
    for (const auto &[specs, statuses] :
         {std::pair{"initContainers", "initContainerStatuses"}, {"containers", "containerStatuses"}}) {
        for (const JsonView &spec : pod["spec"][specs].items()) {
            for (const JsonView &status : pod["status"][statuses].items()) {
                const std::string_view name = spec["name"].utf8();
                if (status["name"].utf8() != name)
                    continue;
                const bool isMain = name == mainName;
                if (std::optional<Progress> trouble =
                        firstFinding(containerRules, ContainerFacts{spec, status, isMain}))
                    return trouble;
            }
        }
    }
    return std::nullopt;
}

std::optional<Progress> failedUnexplained(const JsonView &pod)
{
    if (pod["status"]["phase"].utf8() != "Failed")
        return std::nullopt;
    return Progress{JobState::Failed,
                    Reason::None,
                    Tr::tr("Its pod failed."),
                    pod["status"]["message"].string(),
                    {Remedy::RunAgain}};
}

std::optional<Progress> hasNoNode(const JsonView &pod)
{
    if (!pod["spec"]["nodeName"].utf8().empty())
        return std::nullopt;
    const JsonView condition = conditionOf(pod, "PodScheduled", "False");
    if (condition["reason"].utf8() == "SchedulingGated")
        return Progress{JobState::Queued, Reason::WaitingInQueue, Tr::tr("Waiting for a queue to let it start."),
                        condition["message"].string()};
    return readSchedulerMessage(condition["message"].string(), gpusOf(pod["spec"]));
}

// Only its kubelet can say that the pod has ended, and until then nothing takes its place.
std::optional<Progress> isOnLostNode(const JsonView &pod)
{
    const JsonView disruption = conditionOf(pod, "DisruptionTarget");
    if (disruption["reason"].utf8() != "DeletionByTaintManager")
        return std::nullopt;
    return Progress{JobState::Pending, Reason::Evicted,
                    Tr::tr("Its node has stopped answering or was taken out of service. The job goes on once that node "
                           "is back or has been removed."),
                    disruption["message"].string()};
}

std::optional<Progress> outlivesItsProgram(const JsonView &pod)
{
    const std::string_view mainName = mainContainerOf(pod)["name"].utf8();
    bool hasMainEnded = false;
    QStringList running;
    for (const JsonView &status : pod["status"]["containerStatuses"].items()) {
        hasMainEnded |= status["name"].utf8() == mainName && status["state"]["terminated"].exists();
        if (status["state"]["running"].exists())
            running.append(status["name"].string());
    }
    // Argo's helper collects a step's results, and then ends too.
    if (!hasMainEnded || running.isEmpty() || running.first() == u"wait"
        || pod["spec"]["restartPolicy"].utf8() == "Always")
        return std::nullopt;
    return Progress{JobState::Running, Reason::None,
                    Tr::tr("Its program has ended, but the container %1 keeps the pod running.").arg(running.first())};
}

constexpr std::array podRules{hasSucceeded, wasStoppedByTheCluster, hasTroubledContainer, failedUnexplained,
                              hasNoNode,    isOnLostNode,           outlivesItsProgram};

} // namespace

Progress podProgress(const JsonView &pod)
{
    const std::string_view phase = pod["status"]["phase"].utf8();
    Progress progress =
        firstFinding(podRules, pod).value_or(Progress{phase == "Running" ? JobState::Running : JobState::Starting});
    const std::string_view policy = pod["spec"]["restartPolicy"].utf8();
    if (progress.state == JobState::Failed && phase != "Failed" && (policy == "Always" || policy == "OnFailure")) {
        progress.state = JobState::Starting;
        progress.message = restartingSentence(progress.message);
    }
    return progress;
}

QString restartingSentence(const QString &cause)
{
    return Tr::tr("Keeps restarting. %1").arg(cause);
}

JsonView conditionOf(const JsonView &object, std::string_view type, std::string_view status)
{
    for (const JsonView &condition : object["status"]["conditions"].items()) {
        if (condition["type"].utf8() == type && condition["status"].utf8() == status)
            return condition;
    }
    return {};
}

} // namespace gpuperch::k8s
