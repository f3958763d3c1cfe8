#include "models/rules/capacity/estimate.h"

#include "base/duration.h"
#include "base/text.h"

namespace gpuperch {

namespace {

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

StartEstimator::StartEstimator(const FleetView &fleet, const JobEvidence &jobs, qint64 now) : m_fleet(fleet)
{
    if (!fleet.nodes || !fleet.seesAllLoads)
        return;
    for (const PodLoad &load : fleet.loads) {
        if (const std::optional<Departure> departure = jobs.departureOf(load, now))
            m_departuresByNode[load.node].append(*departure);
    }
}

std::optional<StartEstimate> StartEstimator::estimate(const PodNeeds &needs, std::span<const PodLoad> ahead) const
{
    if (m_departuresByNode.isEmpty())
        return std::nullopt;
    std::optional<StartEstimate> best;
    for (const Node &node : *m_fleet.nodes) {
        const Fit fit = m_departuresByNode.contains(node.name) ? fitOn(node, needs) : Fit();
        if (!fit.couldServe() || fit.lacks.isEmpty())
            continue;
        PodNeeds withThoseAhead = needs;
        for (const PodLoad &load : ahead) {
            if (!load.needs || !fitOn(node, *load.needs).couldServe())
                continue;
            addTo(withThoseAhead.requests, load.requests);
            // However long the line is, a few pods fill the node.
            if (!fitOn(node, withThoseAhead).couldServe())
                break;
        }
        const std::optional<StartEstimate> here = estimateOn(node, withThoseAhead, m_departuresByNode[node.name]);
        if (here && best)
            best = StartEstimate{std::min(here->earliest, best->earliest), std::min(here->latest, best->latest),
                                 (here->latest < best->latest ? here : best)->basis};
        else if (here)
            best = here;
    }
    return best;
}

bool hasStartToEstimate(const FleetView &fleet)
{
    return fleet.nodes && fleet.seesAllLoads && std::ranges::any_of(fleet.waiting, [&fleet](const PodLoad &load) {
               return load.needs && std::ranges::any_of(*fleet.nodes, [&load](const Node &node) {
                          return fitOn(node, *load.needs).couldServe();
                      });
           });
}

} // namespace gpuperch
