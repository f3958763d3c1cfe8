#include "k8s/jobs/jobrow.h"

#include "models/text.h"

namespace gpuperch::k8s {
namespace {

std::optional<Progress> latestObstacle(const Events &events, qint64 since)
{
    const EventRecord *latest = nullptr;
    for (const EventRecord *event : events) {
        if (!event->obstacle.message.isEmpty() && event->lastSeenAt >= since
            && (!latest || std::tie(event->lastSeenAt, event->uid) > std::tie(latest->lastSeenAt, latest->uid)))
            latest = event;
    }
    return latest ? std::optional(latest->obstacle) : std::nullopt;
}

// The job is only as far along as its slowest pod; among equals, one with a known obstacle speaks for it.
std::optional<Progress> slowestActive(const Pods &pods, const EventLookup &eventsAbout)
{
    std::optional<Progress> slowest;
    const auto rank = [](const Progress &progress) {
        return std::tuple(progress.state, progress.reason == Reason::None, progress.message);
    };
    for (const PodRecord *pod : pods) {
        if (!pod->isActive())
            continue;
        const Progress progress = progressOf(*pod, eventsAbout);
        if (!slowest || rank(progress) < rank(*slowest))
            slowest = progress;
    }
    return slowest;
}

Progress betweenPods(const JobRecord &job, const Pods &pods, const EventLookup &eventsAbout)
{
    const PodRecord *last = newestOf(pods, [](const PodRecord &) { return true; });
    // The Job's own verdict follows its pod's by about a second.
    if (last && last->progress.state == JobState::Succeeded && job.endsWithOnePod)
        return {JobState::Running, Reason::None, Tr::tr("Finishing.")};
    if (last && last->progress.state == JobState::Failed && job.failsWithOnePod && !last->isDeleting
        && last->progress.reason != Reason::Evicted)
        return last->progress;

    if (const auto obstacle = latestObstacle(eventsAbout(job.uid), last ? last->createdAt + 1 : 0))
        return *obstacle;
    if (!last || last->progress.state != JobState::Failed || last->isDeleting)
        return {JobState::Pending, Reason::None, Tr::tr("Waiting for its pod to be created.")};
    return {JobState::Pending, last->progress.reason, Tr::tr("Will try again. %1").arg(last->progress.message),
            last->progress.evidence};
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

Progress progressOf(const PodRecord &pod, const EventLookup &eventsAbout)
{
    if (pod.progress.state != JobState::Starting || pod.progress.reason != Reason::None)
        return pod.progress;
    return latestObstacle(eventsAbout(pod.uid), 0).value_or(pod.progress);
}

Job jobRow(const JobRecord &job, const Pods *pods, const EventLookup &eventsAbout)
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
    if (isUndecided) {
        const std::optional<Progress> active = slowestActive(*pods, eventsAbout);
        row.progress = active ? *active : betweenPods(job, *pods, eventsAbout);
    } else if (lacksCause) {
        const auto hasFailed = [](const PodRecord &pod) { return pod.progress.state == JobState::Failed; };
        if (const PodRecord *failed = newestOf(*pods, hasFailed))
            row.progress = failed->progress;
    }
    return row;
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

EventLookup lookupIn(Events events)
{
    return [events = std::move(events)](const QString &uid) {
        Events about;
        std::ranges::copy_if(events, std::back_inserter(about),
                             [&uid](const EventRecord *event) { return event->subjectUid == uid; });
        return about;
    };
}

void absorb(Job &whole, const Job &part, const QString &role)
{
    whole.gpus += part.gpus;
    whole.nodes += part.nodes;
    whole.nodes.sort();
    whole.nodes.removeDuplicates();

    const JobState state = whole.progress.state;
    const bool trains = role == u"chief" || role == u"master";
    const bool matters = state == JobState::Running || (state == JobState::Succeeded && trains);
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

bool isIdleServer(const JobRecord &part, const Job &whole)
{
    return part.role == u"ps" && hasEnded(whole.progress.state) && part.row.progress.state < JobState::Succeeded;
}

} // namespace gpuperch::k8s
