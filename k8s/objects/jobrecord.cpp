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
        if (const WorkloadKind *kind = anyKindOf(object["apiVersion"].string(), object["kind"].string()))
            return *kind;
    }
    const JsonView spec = object["spec"];
    if (spec["strategy"].exists())
        return deploymentKind();
    if (spec["podManagementPolicy"].exists())
        return statefulSetKind();
    return spec["containers"].exists() ? podKind() : jobKind();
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
void takeVerdict(JobState state, const JsonView &account, const WorkloadKind &kind, Job &row)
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
    else if (!said.isEmpty() && &kind != &jobKind() && &kind != &podKind())
        row.progress = {
            state, Reason::None, Tr::tr("Its operator says: %1").arg(oneLine(said, 200)), said, {Remedy::RunAgain}};
    else
        row.progress = {state,
                        Reason::None,
                        Tr::tr("Its pod is gone, so the cause of the failure is unknown."),
                        said,
                        {Remedy::RunAgain}};
}

void readVerdict(const JsonView &job, const WorkloadKind &kind, Job &row)
{
    for (const char *path : kind.phasePaths) {
        if (const auto state = path ? stateMeantBy(job.below(path).string()) : std::nullopt) {
            takeVerdict(*state, job.below(std::string_view(path, std::string_view(path).rfind('.'))), kind, row);
            return;
        }
    }
    // A Notebook repeats its container's states as conditions, and never ends.
    if (kind.phasePaths[0] || kind.type == JobType::Interactive || kind.isLearnt)
        return;
    for (const JsonView &condition : job["status"]["conditions"].items()) {
        if (const auto state =
                condition["status"].utf8() == "True" ? stateMeantBy(condition["type"].string()) : std::nullopt)
            takeVerdict(*state, condition, kind, row);
    }
}

void readOutcome(const JsonView &job, const WorkloadKind &kind, Job &row)
{
    readVerdict(job, kind, row);
    // Volcano gives no reason of its own.
    if (const qint64 retries = job["status"]["retryCount"].integer();
        row.progress.state == JobState::Failed && retries > 0 && retries >= job["spec"]["maxRetry"].integer(3))
        row.progress.message = Tr::tr("Volcano gave up after restarting it %1 times.").arg(retries);
    QString queue = job["metadata"]["labels"].at(label::kueueQueue).string();
    if (queue == label::heldQueue)
        queue.clear();
    const JsonView suspension = kind.suspendPath ? job.below(kind.suspendPath) : JsonView();
    const JsonView whySuspended = job["metadata"]["annotations"].at(annotation::suspendedBecause);
    if (!hasEnded(row.progress.state) && (suspension.boolean() || !suspension.utf8().empty()))
        row.progress = queue.isEmpty() ? Progress{JobState::Suspended, Reason::None, whySuspended.string()}
                                       : Progress{JobState::Queued, Reason::WaitingInQueue,
                                                  Tr::tr("Waiting in the queue %1.").arg(queue)};
    const bool isHeld =
        row.progress.state == JobState::Suspended && job["metadata"]["labels"].at(label::incomplete).exists();
    if (isHeld)
        row.progress = {JobState::Suspended, Reason::Incomplete,
                        Tr::tr("Only part of it has been submitted, so nothing runs. If that was interrupted, run the "
                               "same command again, or delete it.")};
    if (kind.needsGpus && job["spec"]["replicas"].integer(1) == 0)
        row.progress = {JobState::Suspended, Reason::None, Tr::tr("It is stopped (scaled to no replicas).")};
    if (job["metadata"]["deletionTimestamp"].exists())
        row.progress = {JobState::Deleting};
    row.canBeSuspended = kind.suspendPath && queue.isEmpty() && !isHeld && row.progress.state < JobState::Succeeded;
}

void readPods(const JsonView &job, JobRecord &record)
{
    const std::vector<PodSet> sets = podSetsOf(job, *record.kind);
    for (const auto &[pod, count] : sets) {
        const GpuRequest request = gpuRequestOf(pod);
        request.addTo(record.row, count);
        record.asksForGpus |= !request.isEmpty();
        for (const QString &key : deviceClaimsOf(record.row.nameSpace, pod["spec"]))
            record.deviceClaims[key] += count;
        record.podCount += static_cast<int>(std::clamp(count, 0.0, 1e6));
    }
    const JsonView podSpec = mainPodOf(sets)["spec"];
    const JsonView container = mainContainerOf(mainPodOf(sets));
    record.row.image = container["image"].sharedString();
    for (const JsonView &port : container["ports"].items())
        record.row.ports.append(static_cast<quint16>(port["containerPort"].integer()));
    if (std::string_view(record.kind->name) == "Notebook" && record.row.ports.isEmpty())
        record.row.ports = {8888};
    record.boardInPod = boardIn(podSpec);
    if (record.boardInPod)
        record.row.ports.removeAll(record.boardInPod->port);

    // A TrainJob takes its pods from a runtime, and may override these.
    if (const JsonView trainer = job["spec"]["trainer"]; trainer.exists()) {
        record.row.image = trainer["image"].string();
        const JsonView resources = trainer["resourcesPerNode"];
        Amounts amounts = amountsOf(resources["requests"]);
        amounts.insert(amountsOf(resources["limits"]));
        gpuRequestIn(amounts).addTo(record.row, static_cast<double>(trainer["numNodes"].integer(1)));
    }
}

// Copies once kept their original's label. Such a copy has no mark, and a name that its values do not give.
QString sweepOf(const JsonView &job, const WorkloadKind &kind)
{
    const JsonView metadata = job["metadata"];
    QString sweep = metadata["labels"].at(label::sweep).sharedString();
    if (sweep.isEmpty() || metadata["annotations"].at(annotation::sweepMark).exists())
        return sweep;
    QList<Variable> environment;
    for (const JsonView &variable : mainContainerOf(mainPodOf(podSetsOf(job, kind)))["env"].items())
        environment.append({variable["name"].string(), variable["value"].string()});
    return isNameOfRun(metadata["name"].string(), sweep, environment) ? sweep : QString();
}

void readSteps(const JsonView &job, const WorkloadKind &kind, Job &row)
{
    if (hasEnded(row.progress.state))
        return;
    row.totalSteps = job["metadata"]["annotations"].at(annotation::steps).string().toLongLong();
    if (row.totalSteps <= 0)
        row.totalSteps = totalStepsIn(wordsOf(mainContainerOf(mainPodOf(podSetsOf(job, kind)))));
    const JsonView trainer = job["status"]["trainerStatus"];
    if (const qint64 percent = trainer["progressPercentage"].integer(-1); percent >= 0) {
        const qint64 left = trainer["estimatedRemainingSeconds"].integer(-1);
        row.reported = {std::min<qint64>(percent, 100), 100, left < 0 ? std::nullopt : std::optional(left)};
    }
}

QString whyNotSuspendableOf(const JsonView &job, const WorkloadKind &kind)
{
    const JsonView spec = job["spec"];
    const std::string_view name = kind.name;
    // KubeRay leaves such a job failed for good, and its cluster keeps the GPUs.
    if (name == "RayJob" && !spec["suspend"].boolean()
        && (!spec["shutdownAfterJobFinishes"].boolean() || !spec["clusterSelector"].fields().empty()))
        return Tr::tr("%1 would fail if it were suspended. KubeRay allows that only with shutdownAfterJobFinishes: "
                      "true and no clusterSelector.");
    if (name == "RunaiJob" && controllerOf(job).exists())
        return Tr::tr("%1 belongs to one of Run:ai's workloads, which decides whether it runs. Use Run:ai to suspend "
                      "or resume that.");
    return {};
}

QString podRefusalIn(const JsonView &job)
{
    // Argo notes it on the step, and tries again.
    for (const auto &[id, step] : job["status"]["nodes"].fields()) {
        if (step["phase"].utf8() == "Pending" && step["message"].string().contains("is forbidden"_L1))
            return step["message"].string();
    }
    return conditionOf(job, "ReplicaFailure")["message"].string();
}

QString selectorOf(const JsonView &spec)
{
    QStringList terms;
    for (const auto &[key, value] : spec["selector"]["matchLabels"].fields())
        terms.append(textFromUtf8(std::string(key)) + u'=' + value.string());
    return terms.join(u',');
}

void readOwnership(const JsonView &job, JobRecord &record)
{
    const WorkloadKind &kind = *record.kind;
    const QString &nameSpace = record.row.nameSpace;
    // A RayJob that selects a cluster only borrows it.
    if (kind.strayLabel && job["spec"]["clusterSelector"].fields().empty())
        record.strayKey = labelKey(nameSpace, QLatin1StringView(kind.strayLabel), job.below(kind.strayPath).string());
    if (&kind == &deploymentKind())
        record.strayKey = deploymentKey(nameSpace, record.row.name);
    if (kind.needsGpus && !kind.isLearnt)
        record.podSelector = selectorOf(job["spec"]);
    const JsonView owner = controllerOf(job);
    if (!owner.exists() || kind.isLearnt || job["metadata"]["labels"].at(label::viewerOf).exists())
        return;
    const WorkloadKind *whole = workloadKindOf(owner["apiVersion"].string(), owner["kind"].string());
    // A pod or a Job that launches a job does not stand for it.
    if (whole == &jobKind() ? !record.role.isEmpty() : whole && whole != &podKind()) {
        record.leadUid = owner["uid"].string();
        record.leadKind = whole;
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
                     .succeededPods =
                         static_cast<int>(std::clamp<qint64>(job["status"]["succeeded"].integer(), 0, 1'000'000)),
                     .hasReadyPod = job["status"]["ready"].integer() > 0,
                     .completions = spec["completions"].integer(1),
                     .failsWithOnePod = triesOnlyOnce(spec),
                     .isOverdue = conditionOf(job, "FailureTarget")["reason"].utf8() == "DeadlineExceeded",
                     .whyNotSuspendable = whyNotSuspendableOf(job, kind),
                     .refusal = podRefusalIn(job)};
    Job &row = record.row;
    row = {.id = record.uid,
           .name = metadata["name"].string(),
           .nameSpace = metadata["namespace"].sharedString(),
           .kind = &kind == &jobKind() ? u"Job"_s : shownNameOf(kind),
           .type = labels.at(label::type).utf8() == "interactive" || labels["priorityClassName"].utf8() == "build"
                       ? JobType::Interactive
                       : kind.type,
           .owner = annotations.at(annotation::owner).sharedString(),
           .createdAt = metadata["creationTimestamp"].time(),
           .sweep = sweepOf(job, kind),
           .isNumbered = annotations.at(annotation::numbered).exists()};
    for (const char *key : {"user", "notebooks.kubeflow.org/creator"})
        row.owner = row.owner.isEmpty() ? annotations[key].sharedString() : row.owner;
    readPods(job, record);
    readOutcome(job, kind, row);
    row.canBeSuspended &= record.whyNotSuspendable.isEmpty();
    row.past = pastUseOf(job, kind);
    readSteps(job, kind, row);
    if (const QString runDir = annotations.at(annotation::runDir).string(); !runDir.isEmpty() && isRunDir(runDir)) {
        row.runDir = runDir;
        row.code = annotations.at(annotation::code).sharedString();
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
    readOwnership(job, record);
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
    if (!kind->podLabel)
        return {resource::pods.labelled(row.nameSpace, podSelector)};
    const QLatin1StringView key =
        role.isEmpty() || !leadUid.isEmpty() ? QLatin1StringView(kind->podLabel) : label::group;
    QStringList paths{resource::pods.labelled(row.nameSpace, key + u'=' + row.name)};
    if (!strayKey.isEmpty())
        paths.append(resource::pods.labelled(row.nameSpace, strayKey.section(u' ', 1)));
    paths.removeDuplicates();
    return paths;
}

} // namespace gpuperch::k8s
