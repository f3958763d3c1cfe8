#include "k8s/jobs/records.h"

#include "k8s/api/resource.h"
#include "k8s/jobs/podprogress.h"
#include "k8s/jobs/podrequest.h"
#include "k8s/labels.h"

#include <QDir>

namespace gpuperch::k8s {
namespace {

QString ownerUidOf(const JsonView &object)
{
    const std::vector<JsonView> owners = object["metadata"]["ownerReferences"].items();
    const auto controller =
        std::ranges::find_if(owners, [](const JsonView &owner) { return owner["controller"].boolean(); });
    return (controller != owners.end() ? *controller : owners.empty() ? JsonView() : owners.front())["uid"].string();
}

void readOutcome(const JsonView &job, Job &row)
{
    if (const JsonView failed = conditionOf(job, "Failed"); failed.exists()) {
        const bool timedOut = failed["reason"].utf8() == "DeadlineExceeded";
        row.progress = {JobState::Failed, timedOut ? Reason::DeadlineExceeded : Reason::None,
                        timedOut ? Tr::tr("Stopped at its time limit.")
                                 : Tr::tr("Its pod is gone, and the cause with it."),
                        failed["message"].string()};
        row.finishedAt = failed["lastTransitionTime"].time();
    } else if (const JsonView complete = conditionOf(job, "Complete"); complete.exists()) {
        row.progress = {JobState::Succeeded};
        row.finishedAt = complete["lastTransitionTime"].time();
    } else if (job["spec"]["suspend"].boolean()) {
        const QString queue = job["metadata"]["labels"]["kueue.x-k8s.io/queue-name"].string();
        row.progress = queue.isEmpty() ? Progress{JobState::Suspended}
                                       : Progress{JobState::Queued, Reason::WaitingInQueue,
                                                  Tr::tr("Waiting in the queue %1.").arg(queue)};
    }
    if (job["metadata"]["deletionTimestamp"].exists())
        row.progress = {JobState::Deleting};
}

BucketAccess bucketIn(const JsonView &annotations)
{
    return {annotations.at(annotation::bucketSecret).string(), annotations.at(annotation::bucketEndpoint).string()};
}

bool ignoresSomeExits(const JsonView &spec)
{
    return std::ranges::any_of(spec["podFailurePolicy"]["rules"].items(), [](const JsonView &rule) {
        return rule["action"].utf8() == "Ignore" && rule["onExitCodes"].exists();
    });
}

} // namespace

JobRecord JobRecord::decode(const JsonView &job)
{
    const JsonView metadata = job["metadata"];
    const JsonView annotations = metadata["annotations"];
    const JsonView spec = job["spec"];
    const JsonView podSpec = spec["template"]["spec"];
    const std::vector<JsonView> containers = podSpec["containers"].items();
    const qint64 parallelism = spec["parallelism"].integer(1);
    const qint64 completions = spec["completions"].integer(parallelism);

    JobRecord record{.uid = metadata["uid"].string(),
                     .boardInPod = boardIn(podSpec),
                     .hasViewer = !annotations.at(annotation::logDir).utf8().empty(),
                     .bucket = bucketIn(annotations),
                     .role = metadata["labels"].at(label::role).string(),
                     .isStandaloneBoard = metadata["labels"].at(label::type).string() == label::viewerType,
                     .hasReadyPod = job["status"]["ready"].integer() > 0,
                     .endsWithOnePod = completions <= 1,
                     .failsWithOnePod = spec["backoffLimit"].integer(1) == 0 && !ignoresSomeExits(spec)};
    record.row = {
        .id = record.uid,
        .name = metadata["name"].string(),
        .nameSpace = metadata["namespace"].string(),
        .kind = u"Job"_s,
        .type = metadata["labels"].at(label::type).utf8() == "interactive" ? JobType::Interactive : JobType::Training,
        .gpus = (gpusOf(podSpec) + spec["template"]["metadata"]["annotations"]["gpu-fraction"].string().toDouble())
                * static_cast<double>(std::min(parallelism, completions)),
        .image = containers.empty() ? QString() : containers.front()["image"].string(),
        .owner = annotations.at(annotation::owner).string(),
        .createdAt = metadata["creationTimestamp"].time(),
        .hasBoard = record.hasViewer || record.boardInPod,
        .logDir = record.hasViewer ? annotations.at(annotation::logDir).string()
                                   : record.boardInPod.value_or(BoardCommand()).logDir,
    };
    if (record.isStandaloneBoard)
        record.row.logDir = annotations.at(annotation::sources).string();
    if (!record.role.isEmpty() && metadata["labels"].at(label::group).string() != record.row.name)
        record.leadUid = ownerUidOf(job);
    readOutcome(job, record.row);
    return record;
}

PodRecord PodRecord::decode(const JsonView &pod)
{
    const JsonView metadata = pod["metadata"];
    return {.uid = metadata["uid"].string(),
            .name = metadata["name"].string(),
            .ownerUid = ownerUidOf(pod),
            .node = pod["spec"]["nodeName"].string(),
            .createdAt = metadata["creationTimestamp"].time(),
            .isDeleting = metadata["deletionTimestamp"].exists(),
            .progress = podProgress(pod)};
}

EventRecord EventRecord::decode(const JsonView &event)
{
    return {.uid = event["metadata"]["uid"].string(),
            .subjectUid = event["involvedObject"]["uid"].string(),
            .lastSeenAt = std::max(event["lastTimestamp"].time(), event["metadata"]["creationTimestamp"].time()),
            .isPull = event["reason"].utf8() == "Pulling",
            .obstacle = eventProgress(event)};
}

ViewerRecord ViewerRecord::decode(const JsonView &deployment)
{
    return {.uid = deployment["metadata"]["uid"].string(),
            .ownerUid = ownerUidOf(deployment),
            .logDir = deployment["metadata"]["annotations"].at(annotation::logDir).string(),
            .bucket = bucketIn(deployment["metadata"]["annotations"]),
            .sharedPrefix = boardIn(deployment["spec"]["template"]["spec"]).value_or(BoardCommand()).pathPrefix,
            .isStopped = deployment["spec"]["replicas"].integer(1) == 0,
            .needsTrainer = deployment["spec"]["template"]["spec"]["affinity"]["podAffinity"].exists(),
            .refusal = conditionOf(deployment, "ReplicaFailure")["message"].string()};
}

QStringList wordsOf(const JsonView &container)
{
    return (container["command"].strings() + container["args"].strings()).replaceInStrings(u"$$", u"$");
}

std::optional<BoardCommand> boardIn(const JsonView &podSpec)
{
    for (const char *list : {"containers", "initContainers"}) {
        for (const JsonView &container : podSpec[list].items()) {
            std::optional<BoardCommand> board = BoardCommand::recognise(wordsOf(container));
            if (!board)
                continue;
            const QString workingDir = container["workingDir"].string();
            if (!workingDir.isEmpty() && !board->logDir.startsWith(u'/') && !board->logDir.contains(u':'))
                board->logDir = QDir::cleanPath(workingDir + u'/' + board->logDir);
            return board;
        }
    }
    return std::nullopt;
}

QString usersJobsIn(const QString &nameSpace)
{
    return resource::jobs.labelled(nameSpace,
                                   u"%1 notin (%2,%3)"_s.arg(label::type, label::viewerType, label::helperType));
}

QString podsOfJobs(const QString &nameSpace, const QString &jobName)
{
    return resource::pods.labelled(nameSpace, jobName.isEmpty() ? u"job-name"_s : "job-name="_L1 + jobName);
}

QString warningsIn(const QString &nameSpace)
{
    // The two commonest warnings only repeat what the pod's status says.
    return resource::events.selected(nameSpace, u"type=Warning,reason!=FailedScheduling,reason!=BackOff"_s);
}

} // namespace gpuperch::k8s
