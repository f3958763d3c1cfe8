#include "k8s/rows/jobrow.h"

#include "base/text.h"
#include "k8s/objects/boardaddress.h"
#include "k8s/objects/messagerules.h"
#include "k8s/objects/podrequest.h"
#include "models/rules/diagnosis/remedy.h"

namespace gpuperch::k8s {
namespace {

// The job is only as far along as its slowest pod; among equals, one with a known obstacle speaks for it.
std::optional<Progress> slowestActive(const Pods &pods, const DiagnosisSources &clues)
{
    std::optional<Progress> slowest;
    const auto rank = [](const Progress &progress) {
        return std::tuple(progress.state, progress.reason == Reason::None, progress.message != gangSentence(),
                          progress.message);
    };
    for (const PodRecord *pod : pods) {
        if (!pod->isActive())
            continue;
        const Progress progress = progressOf(*pod, clues);
        if (!slowest || rank(progress) < rank(*slowest))
            slowest = progress;
    }
    return slowest;
}

// When one worker fails, the others follow it; so a named cause comes first, and then the earliest failure.
std::optional<Progress> firstFailure(const Pods &pods, const DiagnosisSources &clues)
{
    std::optional<Progress> first;
    std::tuple<bool, bool, qint64, QString> firstRank;
    for (const PodRecord *pod : pods) {
        if (pod->progress.state != JobState::Failed || isSuperseded(*pod, pods))
            continue;
        const Progress progress = progressOf(*pod, clues);
        const std::tuple rank(pod->isDeleting, progress.reason == Reason::ExitCode || progress.reason == Reason::None,
                              pod->endedAt, pod->name);
        if (!first || rank < firstRank) {
            first = progress;
            firstRank = rank;
        }
    }
    return first;
}

std::optional<Progress> refusalOf(const JobRecord &job, const DiagnosisSources &clues, qint64 since = 0)
{
    return job.refusal.isEmpty() ? latestObstacle(clues.eventsAbout(job.uid), since) : readPodRefusal(job.refusal);
}

// KAI just deletes the pods that it preempts, so only its event tells them from failures.
void explainPreemption(Job &row, const Events &events)
{
    constexpr qint64 longestShutdown = 120;
    const EventRecord *newest = nullptr;
    for (const EventRecord *event : events)
        newest = !event->preemption.isEmpty() && (!newest || event->lastSeenAt > newest->lastSeenAt) ? event : newest;
    const auto startedSince = [newest](const Replica &each) {
        return !each.node.isEmpty() && each.startedAt > newest->lastSeenAt;
    };
    if (!newest || std::ranges::any_of(row.replicas, startedSince))
        return;
    Progress &progress = row.progress;
    if (progress.state == JobState::Failed && row.finishedAt - newest->lastSeenAt < longestShutdown)
        progress = {JobState::Failed, Reason::Evicted, newest->preemption, {}, {Remedy::RunAgain}};
    else if (progress.state == JobState::Pending && progress.reason == Reason::ExitCode)
        progress = {JobState::Pending, Reason::Evicted, newest->preemption};
    else if (progress.state < JobState::Starting)
        progress.message = newest->preemption + u' ' + progress.message;
}

Progress betweenPods(const JobRecord &job, const Pods &pods, const DiagnosisSources &clues)
{
    const bool isJob = job.kind == &jobKind();
    const PodRecord *last = newestOf(pods, [](const PodRecord &) { return true; });
    const bool lastFailed = last && last->progress.state == JobState::Failed && !last->isDeleting;
    // The Job's own verdict follows its pod's by about a second.
    const auto hasSucceeded = [](const PodRecord *pod) { return pod->progress.state == JobState::Succeeded; };
    if (last && hasSucceeded(last) && std::ranges::count_if(pods, hasSucceeded) >= job.completions)
        return {JobState::Running, Reason::None, isJob ? Tr::tr("Finishing.") : QString()};
    if (lastFailed && job.failsWithOnePod && last->progress.reason != Reason::Evicted)
        return firstFailure(pods, clues).value_or(last->progress);
    if (last && last->isDeleting && last->progress.state == JobState::Pending
        && last->progress.reason == Reason::Evicted)
        return last->progress;
    if (const auto problem = refusalOf(job, clues, last ? last->createdAt + 1 : 0))
        return withViewerQuotaHint(*problem, job.row, clues);
    if (!lastFailed)
        return {JobState::Pending, Reason::None,
                isJob || job.kind->needsGpus
                    ? Tr::tr("Waiting for its pod to be created.")
                    : Tr::tr("Waiting for the %1 operator to create its pods.").arg(job.row.kind)};
    Progress failure = progressOf(*last, clues);
    failure.state = JobState::Pending;
    failure.message = isJob ? Tr::tr("Will try again. %1").arg(failure.message) : failure.message;
    if (failure.remedy.action == Remedy::RunAgain || failure.remedy.action == Remedy::RunElsewhere)
        failure.remedy = {};
    return failure;
}

// A quota may admit only some of the workers, which then wait for the rest for ever.
Progress withRefusalOfTheRest(const Progress &active, const JobRecord &job, const Pods &pods,
                              const DiagnosisSources &clues)
{
    const auto succeeded =
        std::ranges::count(pods, JobState::Succeeded, [](const PodRecord *pod) { return pod->progress.state; });
    const qsizetype unseen = std::max<qsizetype>(job.succeededPods - succeeded, 0);
    const bool isComplete = active.reason != Reason::None || std::ssize(pods) + unseen >= job.podCount;
    Progress progress = isComplete ? active : refusalOf(job, clues).value_or(active);
    progress.state = active.state;
    return progress;
}

void sortReplicas(QList<Replica> &replicas)
{
    // So that worker-10 follows worker-9.
    std::ranges::stable_sort(replicas, {}, [](const Replica &each) {
        return std::pair(each.title.section(u'-', 0, -2), each.title.section(u'-', -1).toInt());
    });
}

QList<Replica> replicasOf(Pods pods, const DiagnosisSources &clues)
{
    std::ranges::sort(pods, {}, [](const PodRecord *pod) { return std::tie(pod->createdAt, pod->name); });
    QList<Replica> replicas;
    for (const PodRecord *pod : std::as_const(pods)) {
        Progress progress = progressOf(*pod, clues);
        progress.state = pod->isDeleting && !hasEnded(progress.state) ? JobState::Deleting : progress.state;
        replicas.append({pod->name, pod->title.isEmpty() ? pod->name : pod->title, pod->node, progress, pod->containers,
                         isSuperseded(*pod, pods), pod->gpus, pod->startedAt,
                         hasEnded(progress.state) ? std::max(pod->endedAt, pod->startedAt) : 0});
    }
    sortReplicas(replicas);
    return replicas;
}

// A runtime, a webhook or a rolling update can give a job more GPUs than its own templates say.
void learnFromPods(Job &row, const JobRecord &job, const Pods &pods)
{
    double active = 0;
    double largest = 0;
    for (const Replica &replica : std::as_const(row.replicas)) {
        active += replica.progress.state < JobState::Suspended ? replica.gpus : 0;
        largest = std::max(largest, replica.gpus);
    }
    row.gpus = std::max(row.gpus, active);
    if (job.kind->hasTemplates)
        return;
    row.gpus = row.gpus > 0 ? row.gpus : largest;
    for (const PodRecord *pod : job.row.gpuParts.isEmpty() ? pods : Pods()) {
        if (pod->alone && pod->isActive())
            GpuRequest{.parts = pod->alone->row.gpuParts}.addTo(row, 1);
    }
    if (const PodRecord *last = newestOf(pods, [](const PodRecord &) { return true; }); last && row.image.isEmpty())
        row.image = last->image;
}

QStringList nodesOf(const Pods &pods)
{
    QStringList nodes;
    for (const PodRecord *pod : pods) {
        if (pod->isActive() && !pod->node.isEmpty())
            nodes.append(pod->node);
    }
    const PodRecord *last = newestOf(pods, [](const PodRecord &pod) { return !pod.node.isEmpty(); });
    if (nodes.isEmpty() && last)
        return {last->node};
    nodes.sort();
    nodes.removeDuplicates();
    return nodes;
}

} // namespace

Job jobRow(const JobRecord &job, const Pods *pods, const DiagnosisSources &clues)
{
    Job row = job.row;
    const bool isUndecided = row.progress.state == JobState::Pending;
    const bool lacksCause = row.progress.state == JobState::Failed && row.progress.reason == Reason::None;
    if (!pods) {
        if (isUndecided && job.hasReadyPod)
            row.progress.state = JobState::Running;
        else if (isUndecided || lacksCause)
            row.progress.message = Tr::tr("Cannot tell why without reading its pods.");
        return row;
    }

    row.nodes = nodesOf(*pods);
    row.replicas = replicasOf(*pods, clues);
    const auto claimsDevices = [](const PodRecord *pod) { return !pod->deviceClaims.isEmpty(); };
    if (clues.devices && (!job.deviceClaims.isEmpty() || std::ranges::any_of(*pods, claimsDevices)))
        addClaimedDevices(row, job, *pods, clues.devices());
    learnFromPods(row, job, *pods);
    if (job.kind == &podKind() && hasEnded(row.progress.state) && !pods->empty())
        row.finishedAt = pods->front()->endedAt;

    if (isUndecided && job.isOverdue) {
        row.progress = {JobState::Running, Reason::None, Tr::tr("Stopping at its time limit.")};
    } else if (isUndecided) {
        const std::optional<Progress> active = slowestActive(*pods, clues);
        row.progress = active ? withRefusalOfTheRest(*active, job, *pods, clues) : betweenPods(job, *pods, clues);
    } else if (lacksCause) {
        row.progress = firstFailure(*pods, clues).value_or(row.progress);
    }
    if (row.progress.state < JobState::Starting || row.progress.state == JobState::Failed)
        explainPreemption(row, clues.eventsAbout(job.uid));
    if (!job.kind->hasTemplates
        && (fieldOf(row.progress.remedy) != Field::None || row.progress.remedy.action == Remedy::RunElsewhere))
        row.progress.remedy = {};
    return row;
}

BoardState boardStateOf(const JobRecord &job, const Pods &jobPods, const Pods &viewerPods,
                        const DiagnosisSources &clues)
{
    const PodRecord *pod = job.row.hasBoard ? bestOf(job.usesViewer() ? viewerPods : jobPods) : nullptr;
    // A viewer that cannot start has no pod between its attempts.
    if (!pod && job.usesViewer())
        pod = newestOf(viewerPods, [](const PodRecord &each) { return !each.isDeleting; });
    if (!pod)
        return {};
    const BoardCommand command = pod->viewing ? *pod->viewing : job.boardInPod.value_or(BoardCommand());
    if (pod->progress.state == JobState::Running && command.logDir == job.row.logDir)
        return {BoardAddress{pod->nameSpace, pod->name, command.port, command.pathPrefix}.text()};
    // A viewer waits for the trainer's pod by design.
    const bool awaitsTrainer = pod->node.isEmpty() && std::ranges::none_of(jobPods, [](const PodRecord *each) {
                                   return each->progress.state == JobState::Running;
                               });
    const Progress progress = pod->viewing && !awaitsTrainer ? progressOf(*pod, clues) : Progress();
    return {.trouble = progress.reason == Reason::None ? QString() : progress.message};
}

const PodRecord *bestOf(const Pods &pods)
{
    // Parameter servers and evaluators sort before the workers.
    const auto rank = [](const PodRecord *pod) {
        return std::tuple(-static_cast<int>(pod->progress.state),
                          pod->title.startsWith("ps-"_L1) || pod->title.startsWith("evaluator-"_L1), pod->title,
                          pod->name);
    };
    const PodRecord *best = nullptr;
    for (const PodRecord *pod : pods) {
        if (pod->isActive() && (!best || rank(pod) < rank(best)))
            best = pod;
    }
    return best;
}

bool isSuperseded(const PodRecord &pod, const Pods &pods)
{
    // Pods with no index are attempts at the same work only in a Job; in a workflow, they are its steps.
    if (pod.progress.state != JobState::Failed || (pod.title.isEmpty() && pod.ownerKind != &jobKind()))
        return false;
    return std::ranges::any_of(pods, [&pod](const PodRecord *other) {
        return other->createdAt > pod.createdAt && other->title == pod.title && other->ownerKey == pod.ownerKey;
    });
}

const PodRecord *newestOf(const Pods &pods, const std::function<bool(const PodRecord &)> &wanted)
{
    const PodRecord *newest = nullptr;
    for (const PodRecord *pod : pods) {
        if (wanted(*pod)
            && (!newest || std::tie(pod->createdAt, pod->name) > std::tie(newest->createdAt, newest->name)))
            newest = pod;
    }
    return newest;
}

void mergeRoleRow(Job &whole, const Job &part, const QString &role)
{
    GpuRequest{part.gpus, part.gpuParts}.addTo(whole, 1);
    whole.nodes += part.nodes;
    whole.nodes.sort();
    whole.nodes.removeDuplicates();
    for (Replica replica : part.replicas) {
        // A probe stops a parameter server once training is over, which Kubernetes takes for a failure.
        if (role == u"ps" && replica.progress.state == JobState::Failed && hasEnded(whole.progress.state)
            && replica.endedAt > whole.finishedAt)
            replica.progress = {JobState::Succeeded, Reason::None, Tr::tr("Stopped, since training had ended.")};
        whole.replicas.append(replica);
    }
    sortReplicas(whole.replicas);

    const JobState state = whole.progress.state;
    const bool trains = role == u"chief" || role == u"master";
    const bool isDoomed = trains && state < JobState::Running && part.progress.state == JobState::Failed;
    const bool matters = isDoomed || state == JobState::Running || (state == JobState::Succeeded && trains);
    const bool isBehind = part.progress.state < state && part.progress.state != JobState::Succeeded;
    if (!matters || (!isBehind && part.progress.state != JobState::Failed))
        return;
    // Training goes on without an evaluator.
    if (role != u"evaluator") {
        whole.progress = part.progress;
        whole.finishedAt = part.finishedAt;
    }
    if (!part.progress.message.isEmpty())
        whole.progress.message = role + ": "_L1 + part.progress.message;
}

} // namespace gpuperch::k8s
