#include "models/rules/capacity/advice.h"

#include "base/text.h"
#include "models/rules/capacity/accounts.h"
#include "models/rules/diagnosis/placementrules.h"

namespace gpuperch {

namespace {

// Each try plans the job and goes through all the nodes.
constexpr qsizetype triesOfEachKind = 4;

QList<Fix> tolerations(const PodNeeds &needs, const QList<Node> &nodes)
{
    QList<std::pair<bool, QList<Taint>>> obstacles;
    for (const Node &node : nodes) {
        const Fit fit = fitOn(node, needs);
        const std::pair obstacle(!fit.lacks.isEmpty(), fit.taints);
        if (fit.isSelected && fit.tooSmallFor.isEmpty() && !fit.taints.isEmpty() && !node.isReserved
            && std::ranges::none_of(fit.taints, &Taint::marksOutage) && !obstacles.contains(obstacle))
            obstacles.append(obstacle);
    }
    std::ranges::stable_sort(obstacles, {}, [](const auto &each) { return std::pair(each.first, each.second.size()); });
    QList<Fix> fixes;
    for (const auto &obstacle : std::as_const(obstacles)) {
        const QList<Taint> taints = obstacle.second;
        fixes.append({taints.size() == 1 ? Tr::tr("Tolerate %1").arg(taints.first().text())
                                         : Tr::tr("Tolerate %1 taints").arg(taints.size()),
                      [taints](JobSpec &spec) {
                          for (const Taint &taint : taints)
                              spec.extras.tolerations.append(toleratingRemedy(taint).value);
                      }});
    }
    return fixes;
}

/// The amounts of `resource` that are free on some node, below what is asked for, largest first.
QList<qint64> smallerAmounts(const QString &resource, qint64 step, const PodNeeds &needs, const QList<Node> &nodes)
{
    QList<qint64> amounts;
    for (const Node &node : nodes) {
        const Fit fit = fitOn(node, needs);
        const qint64 free = node.freeOf(resource) / step;
        if (fit.isSelected && fit.taints.isEmpty() && fit.lacks == QStringList{resource} && free > 0
            && !amounts.contains(free))
            amounts.append(free);
    }
    std::ranges::sort(amounts, std::greater());
    return amounts;
}

QList<QList<Fix>> candidatesFor(const JobSpec &spec, const PodNeeds &needs, const QList<Node> &nodes)
{
    QList<QList<Fix>> kinds{tolerations(needs, nodes), {}};
    if (!spec.extras.nodeSelector.isEmpty())
        kinds.last().append({Tr::tr("Use any model"), [](JobSpec &fixed) { fixed.extras.nodeSelector.clear(); }});
    kinds.emplace_back();
    for (const qint64 count : smallerAmounts(spec.gpuResourceName(), 1000, needs, nodes))
        kinds.last().append({Tr::tr("Use %1").arg(gpuCountText(static_cast<double>(count))),
                             [count](JobSpec &fixed) { fixed.gpus = QString::number(count); }});
    kinds.emplace_back();
    for (const qint64 cores : smallerAmounts(u"cpu"_s, 1000, needs, nodes))
        kinds.last().append(
            {Tr::tr("Ask for %1 CPU").arg(cores), [cores](JobSpec &fixed) { fixed.cpu = QString::number(cores); }});
    kinds.emplace_back();
    for (const qint64 size : smallerAmounts(u"memory"_s, qint64{1000} << 30, needs, nodes))
        kinds.last().append({Tr::tr("Ask for %1Gi of memory").arg(size),
                             [size](JobSpec &fixed) { fixed.memory = QString::number(size) + "Gi"_L1; }});
    kinds.emplace_back();
    for (int workers = spec.replicasOf(u"worker"_s) - 1; workers > 0; workers = workers > 4 ? workers / 2 : workers - 1)
        kinds.last().append({workers == 1 ? Tr::tr("Use 1 worker") : Tr::tr("Use %1 workers").arg(workers),
                             [workers](JobSpec &fixed) { fixed.setReplicas(u"worker"_s, workers); }});
    return kinds;
}

} // namespace

bool GpuOffer::isChosenIn(const JobSpec &spec) const
{
    return spec.extras.gpuResource == resource && (selector.isEmpty() || spec.extras.nodeSelector.contains(selector));
}

QList<GpuOffer> gpuOffersOf(const FleetView &fleet)
{
    QList<GpuOffer> offers;
    for (const Node &node : fleet.nodes.value_or(QList<Node>())) {
        for (const auto [resource, amount] : node.allocatable.asKeyValueRange()) {
            if (amount == 0 || node.isReserved || !isAcceleratorResource(resource))
                continue;
            const Unit unit = unitOn(node, resource);
            const QString model = modelOf(node);
            const GpuOffer offer{unit.kind == Unit::Whole && !model.isEmpty() ? model
                                 : model.isEmpty()                            ? unit.title()
                                                   : Tr::tr("%1 of %2").arg(unit.title(), model),
                                 resource == u"nvidia.com/gpu" ? QString() : resource, modelLabelOf(node)};
            if (!offers.contains(offer) && !(offer.resource + offer.selector).isEmpty())
                offers.append(offer);
        }
    }
    std::ranges::sort(offers, {}, &GpuOffer::title);
    offers.prepend({Tr::tr("Any")});
    return offers;
}

void choose(const GpuOffer &offer, const QList<GpuOffer> &all, JobSpec &spec)
{
    for (const GpuOffer &other : all)
        spec.extras.nodeSelector.removeAll(other.selector);
    if (!offer.selector.isEmpty())
        spec.extras.nodeSelector.append(offer.selector);
    spec.extras.gpuResource = offer.resource;
}

QList<Fix> changesThatHelp(const JobSpec &spec, const std::function<Plan(const JobSpec &)> &plan,
                           const ClusterSnapshot &situation)
{
    const std::shared_ptr<const Demand> demand = plan(spec).demand;
    const Forecast::Kind current =
        demand && situation.fleet.nodes ? forecastOf(*demand, situation).kind : Forecast::CannotTell;
    if (current < Forecast::Waits)
        return {};
    const auto helps = [&](const Fix &fix) {
        JobSpec changed = spec;
        fix.apply(changed);
        const std::shared_ptr<const Demand> other = plan(changed).demand;
        return other && forecastOf(*other, situation).kind < current;
    };
    QList<Fix> fixes;
    for (const QList<Fix> &kind : candidatesFor(spec, demand->sets.first().needs, *situation.fleet.nodes)) {
        const QList<Fix> tried = kind.mid(0, triesOfEachKind);
        if (const auto fix = std::ranges::find_if(tried, helps); fix != tried.end())
            fixes.append(*fix);
    }
    return fixes;
}

} // namespace gpuperch
