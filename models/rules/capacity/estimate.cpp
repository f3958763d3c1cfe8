#include "models/rules/capacity/estimate.h"

#include "base/duration.h"
#include "base/text.h"

namespace gpuperch {

namespace {

// One earlier run is an anecdote.
constexpr qsizetype fewestSimilarJobs = 2;

/// When a pod will be gone, in seconds from now.
struct Departure
{
    const PodLoad *load;
    qint64 earliest = 0;
    qint64 latest = 0;
    bool isFromHistory = false;
};

class Evidence
{
public:
    Evidence(const QHash<QString, JobPtr> &jobs, qint64 now) : m_now(now)
    {
        for (const JobPtr &job : jobs) {
            if (job->progress.state == JobState::Succeeded && startOf(*job) > 0)
                m_durations[likenessOf(*job)].append(job->finishedAt - startOf(*job));
            for (const Replica &replica : hasEnded(job->progress.state) ? QList<Replica>() : job->replicas)
                m_jobsByPod.insert(job->nameSpace + u'/' + replica.name, job);
        }
    }

    [[nodiscard]] std::optional<Departure> departureOf(const PodLoad &load) const
    {
        const JobPtr job = m_jobsByPod.value(load.nameSpace + u'/' + load.name);
        if (!job)
            return std::nullopt;
        const qint64 elapsed = m_now - startOf(*job);
        // Runs shorter than this one has been say nothing of it.
        QList<qint64> longer =
            job->type == JobType::Training && startOf(*job) > 0 ? m_durations.value(likenessOf(*job)) : QList<qint64>();
        longer.removeIf([elapsed](qint64 duration) { return duration <= elapsed; });
        const qint64 limit = job->deadlineAt > 0 ? std::max<qint64>(job->deadlineAt - m_now, 0) : INT_MAX;
        if (longer.size() >= fewestSimilarJobs)
            return Departure{&load, std::min(std::ranges::min(longer) - elapsed, limit),
                             std::min(std::ranges::max(longer) - elapsed, limit), true};
        return job->deadlineAt > 0 ? std::optional(Departure{&load, 0, limit}) : std::nullopt;
    }

private:
    static QString likenessOf(const Job &job)
    {
        return QStringList{job.nameSpace, job.owner, job.image, QString::number(job.gpus)}.join(u'\n');
    }

    static qint64 startOf(const Job &job)
    {
        qint64 start = 0;
        for (const Replica &replica : job.replicas)
            start = std::max(start, replica.startedAt);
        return start;
    }

    const qint64 m_now;
    QHash<QString, QList<qint64>> m_durations;
    QHash<QString, JobPtr> m_jobsByPod;
};

/// The departure after which the node has room; null if there is none.
const Departure *decisiveDeparture(Node node, const PodNeeds &needs, QList<Departure> &departures,
                                   qint64 Departure::*time)
{
    std::ranges::sort(departures, {}, time);
    for (const Departure &departure : std::as_const(departures)) {
        for (const auto [resource, amount] : departure.load->requests.asKeyValueRange())
            (*node.used)[resource] -= amount;
        if (fitOn(node, needs).lacks.isEmpty())
            return &departure;
    }
    return nullptr;
}

std::optional<StartEstimate> estimateOn(const Node &node, const PodNeeds &needs, QList<Departure> departures)
{
    const Departure *first = decisiveDeparture(node, needs, departures, &Departure::earliest);
    if (!first)
        return std::nullopt;
    const qint64 earliest = first->earliest;
    const Departure *last = decisiveDeparture(node, needs, departures, &Departure::latest);
    return StartEstimate{earliest, last->latest,
                         last->isFromHistory ? Tr::tr("going by similar jobs that have finished")
                                             : Tr::tr("going by the time limits of running jobs")};
}

} // namespace

QString StartEstimate::text() const
{
    const auto rough = [](qint64 seconds) {
        return durationText(std::chrono::minutes(std::max<qint64>((seconds + 30) / 60, 1)));
    };
    return earliest < 60 || rough(earliest) == rough(latest)
               ? Tr::tr("within %1").arg(rough(latest))
               : Tr::tr("in %1 to %2").arg(rough(earliest), rough(latest));
}

std::optional<StartEstimate> estimateStart(const PodNeeds &needs, const QList<PodLoad> &ahead, const FleetView &fleet,
                                           const QHash<QString, JobPtr> &jobs, qint64 now)
{
    if (!fleet.nodes || !fleet.seesAllLoads)
        return std::nullopt;
    const Evidence evidence(jobs, now);
    QHash<QString, QList<Departure>> departuresByNode;
    for (const PodLoad &load : fleet.loads) {
        if (const std::optional<Departure> departure = evidence.departureOf(load))
            departuresByNode[load.node].append(*departure);
    }

    std::optional<StartEstimate> best;
    for (const Node &node : *fleet.nodes) {
        const Fit fit = departuresByNode.contains(node.name) ? fitOn(node, needs) : Fit();
        if (!fit.couldServe() || fit.lacks.isEmpty())
            continue;
        PodNeeds withThoseAhead = needs;
        for (const PodLoad &load : ahead) {
            if (load.needs && fitOn(node, *load.needs).couldServe())
                addTo(withThoseAhead.requests, load.requests);
        }
        const std::optional<StartEstimate> here = estimateOn(node, withThoseAhead, departuresByNode[node.name]);
        if (here && best)
            best = StartEstimate{std::min(here->earliest, best->earliest), std::min(here->latest, best->latest),
                                 (here->latest < best->latest ? here : best)->basis};
        else if (here)
            best = here;
    }
    return best;
}

} // namespace gpuperch
