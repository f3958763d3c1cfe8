#include "k8s/jobs/podprogress.h"

#include "k8s/jobs/podrequest.h"
#include "models/text.h"

#include <QRegularExpression>

namespace gpuperch::k8s {
namespace {

QString firstCapture(const QRegularExpression &pattern, const QString &text)
{
    return pattern.match(text).captured(1);
}

Progress unscheduled(const JsonView &pod)
{
    static const QRegularExpression missingClaim(uR"re(persistentvolumeclaim "([^"]+)" not found)re"_s);
    static const QRegularExpression lackingGpus(uR"(Insufficient (\S+\.com/gpu|gpu\.intel\.com))"_s);
    static const QRegularExpression lacking(uR"(Insufficient (cpu|memory))"_s);

    const JsonView condition = conditionOf(pod, "PodScheduled", "False");
    const QString said = condition["message"].string();
    const auto pending = [&said](Reason reason, const QString &message) {
        return Progress{JobState::Pending, reason, message, said};
    };
    if (condition["reason"].utf8() == "SchedulingGated")
        return {JobState::Queued, Reason::WaitingInQueue, Tr::tr("Held back until a queue admits it."), said};
    if (said.isEmpty())
        return pending(Reason::None, Tr::tr("Waiting for a node."));
    if (const QString claim = firstCapture(missingClaim, said); !claim.isEmpty())
        return pending(Reason::VolumeMissing, Tr::tr("The claim %1 does not exist.").arg(claim));
    if (said.contains("ReadWriteOncePod"_L1))
        return pending(Reason::VolumeBusy, Tr::tr("Another pod is using a claim that admits only one."));
    if (lackingGpus.match(said).hasMatch())
        return pending(Reason::InsufficientGPUs,
                       Tr::tr("Waiting for a node with %1 free.").arg(gpuCountText(gpusOf(pod["spec"]))));
    if (const QString resource = firstCapture(lacking, said); !resource.isEmpty()) {
        return pending(Reason::Unschedulable, resource == u"cpu"
                                                  ? Tr::tr("Waiting for a node with enough free CPU.")
                                                  : Tr::tr("Waiting for a node with enough free memory."));
    }
    if (said.contains("unbound immediate"_L1) || said.contains("persistent volumes to bind"_L1))
        return pending(Reason::VolumeMissing, Tr::tr("Waiting for storage to be made for a claim."));
    if (said.contains("untolerated taint"_L1) && !said.contains("didn't match"_L1))
        return pending(Reason::Tainted, Tr::tr("The nodes have taints that it does not tolerate."));
    return pending(Reason::Unschedulable, Tr::tr("No node suits it at the moment."));
}

JsonView containerNamed(const JsonView &pod, std::string_view name)
{
    for (const char *list : {"containers", "initContainers"}) {
        for (const JsonView &container : pod["spec"][list].items()) {
            if (container["name"].utf8() == name)
                return container;
        }
    }
    return {};
}

Progress failedExit(const JsonView &container, const JsonView &exit)
{
    const qint64 code = exit["exitCode"].integer();
    const QString said = exit["message"].string();
    const auto failed = [&said](Reason reason, const QString &message) {
        return Progress{JobState::Failed, reason, message, said};
    };
    if (exit["reason"].utf8() == "OOMKilled") {
        const QString limit = container["resources"]["limits"]["memory"].string();
        return failed(Reason::OutOfMemory, limit.isEmpty()
                                               ? Tr::tr("The node ran out of memory (not GPU memory).")
                                               : Tr::tr("Out of memory (limit %1; not GPU memory).").arg(limit));
    }
    if (code == 128 && (said.contains("not found"_L1) || said.contains("no such file"_L1))
        && said.contains("exec"_L1)) {
        const QString program = container["command"].strings().value(0);
        return failed(Reason::CommandNotFound, program.isEmpty() ? Tr::tr("The image has no such program.")
                                                                 : Tr::tr("The image has no program %1.").arg(program));
    }
    if (code == 127)
        return failed(Reason::CommandNotFound, Tr::tr("A command was not found (exit status 127)."));
    if (code == 137)
        return failed(Reason::ExitCode, Tr::tr("Killed (exit status 137), perhaps out of memory."));
    return failed(Reason::ExitCode, Tr::tr("Ended with exit status %1.").arg(code));
}

std::optional<Progress> containerTrouble(const JsonView &pod, const JsonView &status)
{
    const JsonView container = containerNamed(pod, status["name"].utf8());
    // A sidecar is stopped by a signal when the work is done, which is no failure.
    if (const JsonView exit = status["state"]["terminated"];
        exit["exitCode"].integer() != 0 && container["restartPolicy"].utf8() != "Always")
        return failedExit(container, exit);

    const JsonView waiting = status["state"]["waiting"];
    const std::string_view reason = waiting["reason"].utf8();
    const QString said = waiting["message"].string();
    if (reason.find("Image") != std::string_view::npos) {
        return Progress{JobState::Starting, Reason::ImagePull,
                        Tr::tr("Cannot pull the image %1.").arg(container["image"].string()), said};
    }
    if (reason == "CreateContainerConfigError" || reason == "CreateContainerError") {
        return Progress{JobState::Starting,
                        said.contains("runAsNonRoot"_L1) ? Reason::PolicyRefused : Reason::ConfigMissing,
                        Tr::tr("Cannot start: %1.").arg(oneLine(said, 200)), said};
    }
    if (reason == "CrashLoopBackOff" || reason == "RunContainerError") {
        Progress last = failedExit(container, status["lastState"]["terminated"]);
        last.state = JobState::Starting;
        last.message = Tr::tr("Keeps restarting. %1").arg(last.message);
        return last;
    }
    return std::nullopt;
}

} // namespace

Progress podProgress(const JsonView &pod)
{
    const JsonView status = pod["status"];
    const std::string_view phase = status["phase"].utf8();
    if (phase == "Succeeded")
        return {JobState::Succeeded};

    const JsonView disruption = conditionOf(pod, "DisruptionTarget");
    if (phase == "Failed" && (disruption.exists() || status["reason"].utf8() == "Evicted")) {
        return {JobState::Failed, Reason::Evicted, Tr::tr("The cluster evicted its pod."),
                (disruption.exists() ? disruption : status)["message"].string()};
    }
    for (const char *list : {"initContainerStatuses", "containerStatuses"}) {
        for (const JsonView &container : status[list].items()) {
            if (const std::optional<Progress> trouble = containerTrouble(pod, container))
                return *trouble;
        }
    }
    if (phase == "Failed")
        return {JobState::Failed, Reason::None, Tr::tr("Its pod failed."), status["message"].string()};
    if (pod["spec"]["nodeName"].utf8().empty())
        return unscheduled(pod);
    return {phase == "Running" ? JobState::Running : JobState::Starting};
}

Progress eventProgress(const JsonView &event)
{
    static const QRegularExpression missingFolder(uR"(hostPath type check failed: (.+) is not a directory)"_s);
    static const QRegularExpression missingConfig(uR"(((?:secret|configmap) "[^"]+" not found))"_s);

    const std::string_view reason = event["reason"].utf8();
    const QString said = event["message"].string();
    const auto starting = [&said](Reason code, const QString &message) {
        return Progress{JobState::Starting, code, message, said};
    };
    if (reason == "FailedCreate" && said.contains("exceeded quota"_L1))
        return {JobState::Queued, Reason::QuotaExceeded, Tr::tr("Waiting for room in the namespace's quota."), said};
    if (reason == "FailedCreate")
        return {JobState::Pending, Reason::PolicyRefused, Tr::tr("The cluster refuses to create its pod."), said};
    if (reason == "FailedAttachVolume" && said.contains("Multi-Attach"_L1))
        return starting(Reason::VolumeBusy, Tr::tr("A volume is in use on another node."));
    if (reason != "FailedMount" && reason != "FailedAttachVolume")
        return {};
    if (const QString folder = firstCapture(missingFolder, said); !folder.isEmpty())
        return starting(Reason::VolumeMissing, Tr::tr("The folder %1 does not exist on the node.").arg(folder));
    if (const QString what = firstCapture(missingConfig, said); !what.isEmpty())
        return starting(Reason::ConfigMissing, Tr::tr("Cannot start: %1.").arg(what));
    return starting(Reason::VolumeMissing, Tr::tr("A volume cannot be mounted."));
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
