#include "k8s/objects/gputime.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/podrequest.h"
#include "k8s/objects/podsets.h"
#include "k8s/objects/records.h"
#include "k8s/objects/statusrules.h"
#include "models/rules/input/runfolder.h"
#include "models/rules/input/sweepvalues.h"
#include "models/rules/metrics/progress.h"

namespace gpuperch::k8s {

namespace {

// The items of a list of a built-in kind do not say their kind.
const WorkloadKind &kindOfItem(const JsonView &object)
{
    if (object["kind"].exists()) {
        if (const WorkloadKind *kind = workloadKindOf(object["apiVersion"].string(), object["kind"].string()))
            return *kind;
    }
    return object["spec"]["containers"].exists() ? podKind() : jobKind();
}

// The kinds use different words, but none uses the same word for something else.
std::optional<JobState> stateMeantBy(const QString &word)
{
    static const QHash<QString, JobState> states{
        {u"complete"_s, JobState::Succeeded},  {u"completed"_s, JobState::Succeeded},
        {u"succeeded"_s, JobState::Succeeded}, {u"failed"_s, JobState::Failed},
        {u"error"_s, JobState::Failed},        {u"validationfailed"_s, JobState::Failed},
        {u"terminated"_s, JobState::Failed},   {u"stopped"_s, JobState::Failed},
        {u"aborted"_s, JobState::Suspended}};
    const auto found = states.constFind(word.toLower());
    return found == states.cend() ? std::nullopt : std::optional(*found);
}

/// `account` is the part of the status that has the reason, the message and the time.
void takeVerdict(JobState state, const JsonView &account, Job &row)
{
    row.progress = {state};
    if (!hasEnded(state))
        return;
    row.finishedAt =
        std::max({account["lastTransitionTime"].time(), account["finishedAt"].time(), account["endTime"].time()});
    if (state == JobState::Succeeded)
        return;
    const QString said = account["message"].string();
    if (account["reason"].utf8() == "DeadlineExceeded" || said.contains("longer than specified deadline"_L1))
        row.progress = {
            state, Reason::DeadlineExceeded, Tr::tr("Stopped at its time limit."), said, {Remedy::RaiseTimeLimit}};
    else
        row.progress = {
            state, Reason::None, Tr::tr("Its pod is gone, and the cause with it."), said, {Remedy::RunAgain}};
}

void readVerdict(const JsonView &job, const WorkloadKind &kind, Job &row)
{
    for (const char *path : kind.phasePaths) {
        if (const auto state = path ? stateMeantBy(job.below(path).string()) : std::nullopt) {
            takeVerdict(*state, job.below(std::string_view(path, std::string_view(path).rfind('.'))), row);
            return;
        }
    }
    // A Notebook repeats its container's states as conditions, and never ends.
    if (kind.phasePaths[0] || kind.type == JobType::Interactive)
        return;
    for (const JsonView &condition : job["status"]["conditions"].items()) {
        if (const auto state =
                condition["status"].utf8() == "True" ? stateMeantBy(condition["type"].string()) : std::nullopt)
            takeVerdict(*state, condition, row);
    }
}

void readOutcome(const JsonView &job, const WorkloadKind &kind, Job &row)
{
    readVerdict(job, kind, row);
    const QString queue = job["metadata"]["labels"].at(label::kueueQueue).string();
    const JsonView suspension = kind.suspendPath ? job.below(kind.suspendPath) : JsonView();
    if (!hasEnded(row.progress.state) && (suspension.boolean() || !suspension.utf8().empty()))
        row.progress = queue.isEmpty() ? Progress{JobState::Suspended}
                                       : Progress{JobState::Queued, Reason::WaitingInQueue,
                                                  Tr::tr("Waiting in the queue %1.").arg(queue)};
    const bool isHeld =
        row.progress.state == JobState::Suspended && job["metadata"]["labels"].at(label::incomplete).exists();
    if (isHeld)
        row.progress = {JobState::Suspended, Reason::Incomplete,
                        Tr::tr("Only part of it has been submitted, so nothing runs. If that was interrupted, run the "
                               "same command again, or delete it.")};
    if (job["metadata"]["deletionTimestamp"].exists())
        row.progress = {JobState::Deleting};
    row.canBeSuspended = kind.suspendPath && queue.isEmpty() && !isHeld && row.progress.state < JobState::Succeeded;
}

void readPods(const JsonView &job, JobRecord &record)
{
    const std::vector<PodSet> sets = podSetsOf(job, *record.kind);
    for (const auto &[pod, count] : sets) {
        record.row.gpus +=
            (gpusOf(pod["spec"]) + pod["metadata"]["annotations"]["gpu-fraction"].string().toDouble()) * count;
        record.podCount += static_cast<int>(std::clamp(count, 0.0, 1e6));
    }
    const JsonView podSpec = mainPodOf(sets)["spec"];
    const JsonView container = mainContainerOf(podSpec);
    record.row.image = container["image"].string();
    for (const JsonView &port : container["ports"].items())
        record.row.ports.append(static_cast<quint16>(port["containerPort"].integer()));
    if (record.kind->type == JobType::Interactive && record.row.ports.isEmpty())
        record.row.ports = {8888};
    record.boardInPod = boardIn(podSpec);
    if (record.boardInPod)
        record.row.ports.removeAll(record.boardInPod->port);

    // A TrainJob takes its pods from a runtime, and may override these.
    if (const JsonView trainer = job["spec"]["trainer"]; trainer.exists()) {
        record.row.image = trainer["image"].string();
        const JsonView resources = trainer["resourcesPerNode"];
        record.row.gpus = std::max(gpusIn(amountsOf(resources["limits"])), gpusIn(amountsOf(resources["requests"])))
                          * static_cast<double>(trainer["numNodes"].integer(1));
    }
}

// Copies once kept their original's label. Such a copy has no mark, and a name that its values do not give.
QString sweepOf(const JsonView &job, const WorkloadKind &kind)
{
    const JsonView metadata = job["metadata"];
    QString sweep = metadata["labels"].at(label::sweep).string();
    if (sweep.isEmpty() || metadata["annotations"].at(annotation::sweepMark).exists())
        return sweep;
    QList<Variable> environment;
    for (const JsonView &variable : mainContainerOf(mainPodOf(podSetsOf(job, kind))["spec"])["env"].items())
        environment.append({variable["name"].string(), variable["value"].string()});
    return isNameOfRun(metadata["name"].string(), sweep, environment) ? sweep : QString();
}

void readSteps(const JsonView &job, const WorkloadKind &kind, Job &row)
{
    if (hasEnded(row.progress.state))
        return;
    row.totalSteps = job["metadata"]["annotations"].at(annotation::steps).string().toLongLong();
    if (row.totalSteps <= 0)
        row.totalSteps = totalStepsIn(wordsOf(mainContainerOf(mainPodOf(podSetsOf(job, kind))["spec"])));
    const JsonView trainer = job["status"]["trainerStatus"];
    if (const qint64 percent = trainer["progressPercentage"].integer(-1); percent >= 0) {
        const qint64 left = trainer["estimatedRemainingSeconds"].integer(-1);
        row.reported = {std::min<qint64>(percent, 100), 100, left < 0 ? std::nullopt : std::optional(left)};
    }
}

bool triesOnlyOnce(const JsonView &spec)
{
    const auto hasRule = [rules = spec["podFailurePolicy"]["rules"].items()](std::string_view action,
                                                                             std::string_view test) {
        return std::ranges::any_of(rules, [=](const JsonView &rule) {
            return rule["action"].utf8() == action && rule["onExitCodes"]["operator"].utf8() == test;
        });
    };
    return !hasRule("Ignore", "In") && !hasRule("Ignore", "NotIn")
           && (spec["backoffLimit"].integer(1) == 0 || hasRule("FailIndex", "NotIn"));
}

} // namespace

JobRecord JobRecord::decode(const JsonView &job)
{
    const JsonView metadata = job["metadata"];
    const JsonView labels = metadata["labels"];
    const JsonView annotations = metadata["annotations"];
    const JsonView spec = job["spec"];
    const WorkloadKind &kind = kindOfItem(job);

    JobRecord record{.uid = metadata["uid"].string(),
                     .kind = &kind,
                     .hasViewer = !annotations.at(annotation::logDir).utf8().empty(),
                     .bucket = bucketIn(annotations),
                     .role = &kind == &jobKind() ? labels.at(label::role).string() : QString(),
                     .isStandaloneBoard =
                         labels.at(label::type).string() == label::viewerType && !labels.at(label::viewerOf).exists(),
                     .hasReadyPod = job["status"]["ready"].integer() > 0,
                     .completions = spec["completions"].integer(1),
                     .failsWithOnePod = triesOnlyOnce(spec),
                     .isOverdue = conditionOf(job, "FailureTarget")["reason"].utf8() == "DeadlineExceeded"};
    Job &row = record.row;
    row = {.id = record.uid,
           .name = metadata["name"].string(),
           .nameSpace = metadata["namespace"].string(),
           .kind = &kind == &jobKind() ? u"Job"_s : shownNameOf(kind),
           .type = labels.at(label::type).utf8() == "interactive" || labels["priorityClassName"].utf8() == "build"
                       ? JobType::Interactive
                       : kind.type,
           .owner = annotations.at(annotation::owner).string(),
           .createdAt = metadata["creationTimestamp"].time(),
           .sweep = sweepOf(job, kind),
           .isNumbered = annotations.at(annotation::numbered).exists()};
    for (const char *key : {"user", "notebooks.kubeflow.org/creator"})
        row.owner = row.owner.isEmpty() ? annotations[key].string() : row.owner;
    readPods(job, record);
    readOutcome(job, kind, row);
    row.past = pastUseOf(job, kind);
    readSteps(job, kind, row);
    if (const QString runDir = annotations.at(annotation::runDir).string(); !runDir.isEmpty() && isRunDir(runDir)) {
        row.runDir = runDir;
        row.code = annotations.at(annotation::code).string();
    }

    const qint64 timeLimit =
        std::max(spec["activeDeadlineSeconds"].integer(), spec["runPolicy"]["activeDeadlineSeconds"].integer());
    if (const qint64 start = job["status"]["startTime"].time();
        start > 0 && timeLimit > 0 && row.progress.state == JobState::Pending)
        row.deadlineAt = start + std::min<qint64>(timeLimit, INT_MAX);

    row.hasBoard = record.hasViewer || record.boardInPod;
    row.logDir = record.hasViewer ? annotations.at(annotation::logDir).string()
                                  : record.boardInPod.value_or(BoardCommand()).logDir;
    if (record.isStandaloneBoard)
        row.logDir = annotations.at(annotation::sources).string();
    if (kind.strayLabel)
        record.strayKey =
            labelKey(row.nameSpace, QLatin1StringView(kind.strayLabel), job.below(kind.strayPath).string());
    if (const JsonView owner = controllerOf(job); owner.exists()) {
        const WorkloadKind *whole = workloadKindOf(owner["apiVersion"].string(), owner["kind"].string());
        // A pod or a Job that launches a job does not stand for it.
        if (whole == &jobKind() ? !record.role.isEmpty() : whole && whole != &podKind()) {
            record.leadUid = owner["uid"].string();
            record.leadKind = whole;
        }
    }
    return record;
}

QString JobRecord::viewerKey() const
{
    return hasViewer ? labelKey(row.nameSpace, label::viewerOf, row.name) : QString();
}

bool JobRecord::usesViewer() const
{
    if (!hasViewer || row.progress.state == JobState::Deleting)
        return false;
    // A sidecar ends with training, and a viewer takes over. An interactive TensorBoard that has ended stays ended.
    const bool sidecarHasEnded = row.type == JobType::Training && hasEnded(row.progress.state);
    return !boardInPod || boardInPod->logDir != row.logDir || sidecarHasEnded;
}

QStringList JobRecord::podCollections() const
{
    if (kind == &podKind())
        return {resource::pods.named(row.nameSpace, row.name)};
    const QLatin1StringView key =
        role.isEmpty() || !leadUid.isEmpty() ? QLatin1StringView(kind->podLabel) : label::group;
    QStringList paths{resource::pods.labelled(row.nameSpace, key + u'=' + row.name)};
    if (!strayKey.isEmpty())
        paths.append(resource::pods.labelled(row.nameSpace, strayKey.section(u' ', 1)));
    paths.removeDuplicates();
    return paths;
}

} // namespace gpuperch::k8s
