#include "models/rules/diagnosis/placementrules.h"

#include "base/text.h"
#include "models/rules/diagnosis/rules.h"

#include <QLocale>

#include <ranges>

namespace gpuperch {

namespace {

struct Candidate
{
    const Node *node;
    Fit fit;

    [[nodiscard]] bool isLargeEnough() const { return fit.tooSmallFor.isEmpty(); }
    [[nodiscard]] bool isOpen() const { return fit.taints.isEmpty(); }
    [[nodiscard]] bool couldServe() const { return fit.couldServe(); }
};

struct Placement
{
    const PodNeeds &needs;
    std::vector<Candidate> selected;
    QString gpu; ///< The name of the GPU resource that it asks for, if any.
};

Progress unplaced(Reason reason, const QString &message, const Remedy &remedy = {})
{
    return {.state = JobState::Pending, .reason = reason, .message = message, .remedy = remedy};
}

QString amountWords(const QString &resource, qint64 thousandths)
{
    const double amount = static_cast<double>(thousandths) / 1000;
    if (isGpuResource(resource))
        return gpuCountText(amount);
    if (resource == u"pods")
        return amount == 1 ? Tr::tr("room for a pod") : Tr::tr("room for %1 pods").arg(amount);
    if (resource == u"memory")
        return Tr::tr("%1 of memory").arg(QLocale::c().formattedDataSize(thousandths / 1000, 1));
    return resource == u"cpu" ? Tr::tr("%1 CPU cores").arg(amount) : Tr::tr("%1 of %2").arg(amount).arg(resource);
}

Remedy shrinkingTo(const QString &resource, qint64 thousandths)
{
    if (resource == u"nvidia.com/gpu" && thousandths >= 1000)
        return {Remedy::UseGpus, QString::number(thousandths / 1000)};
    return {Remedy::EditResources};
}

std::optional<Progress> noNodeIsSelected(const Placement &placement)
{
    if (!placement.selected.empty())
        return std::nullopt;
    return unplaced(Reason::NeverFits, Tr::tr("No node has the labels that it asks for."));
}

std::optional<Progress> noNodeIsLargeEnough(const Placement &placement)
{
    if (std::ranges::any_of(placement.selected, &Candidate::isLargeEnough))
        return std::nullopt;
    // Judged on the nodes that have the GPUs, since a large node without them is no help.
    std::vector<Candidate> nodes = placement.selected;
    const auto lacksGpus = [&placement](const Candidate &each) { return each.fit.tooSmallFor.contains(placement.gpu); };
    const bool gpusSuffice = !std::ranges::all_of(nodes, lacksGpus);
    if (gpusSuffice)
        std::erase_if(nodes, lacksGpus);
    for (const QString &resource : gpusSuffice ? placement.needs.requests.keys() : QStringList{placement.gpu}) {
        const auto sizeOf = [&resource](const Candidate &each) { return each.node->allocatable.value(resource); };
        const qint64 largest = sizeOf(std::ranges::max(nodes, {}, sizeOf));
        const qint64 wanted = placement.needs.requests[resource];
        if (largest >= wanted)
            continue;
        const QString need = amountWords(resource, wanted);
        return unplaced(
            Reason::NeverFits,
            largest == 0
                ? Tr::tr("Needs %1, and no node that it may use has any.").arg(need)
                : Tr::tr("Needs %1 on one node; the largest has %2.").arg(need, amountWords(resource, largest)),
            shrinkingTo(resource, largest));
    }
    return unplaced(Reason::NeverFits, Tr::tr("No one node is large enough for all that it asks for."),
                    {Remedy::EditResources});
}

std::optional<Progress> everyLargeNodeIsTainted(const Placement &placement)
{
    if (std::ranges::any_of(placement.selected, &Candidate::couldServe))
        return std::nullopt;
    const auto rank = [](const Candidate &each) {
        return std::tuple(!each.isLargeEnough(), std::ranges::any_of(each.fit.taints, &Taint::marksOutage),
                          each.fit.lacks.size(), each.fit.taints.size(), each.node->name);
    };
    const Candidate best = std::ranges::min(placement.selected, {}, rank);
    if (std::ranges::any_of(best.fit.taints, &Taint::marksOutage))
        return unplaced(Reason::Unschedulable,
                        Tr::tr("The nodes that could run it, such as %1, are closed to new jobs (cordoned) or faulty.")
                            .arg(best.node->name));
    const Taint &taint = best.fit.taints.first();
    return unplaced(
        Reason::Tainted,
        Tr::tr("%1 could run it, but is reserved for other work (the taint %2).").arg(best.node->name, taint.text()),
        toleratingRemedy(taint));
}

std::optional<Progress> gpusAreTaken(const Placement &placement)
{
    qint64 total = 0;
    qint64 most = 0;
    for (const Candidate &each : placement.selected | std::views::filter(&Candidate::isOpen)) {
        if (!each.node->used || (each.isLargeEnough() && !each.fit.lacks.contains(placement.gpu)))
            return std::nullopt;
        total += each.node->freeOf(placement.gpu);
        most = std::max(most, each.node->freeOf(placement.gpu));
    }
    const qint64 wanted = placement.needs.requests.value(placement.gpu);
    if (most >= wanted)
        return std::nullopt;
    const QString need = amountWords(placement.gpu, wanted);
    if (total == 0)
        return unplaced(Reason::InsufficientGPUs, Tr::tr("Needs %1; none is free.").arg(need));
    if (total < wanted)
        return unplaced(Reason::InsufficientGPUs,
                        Tr::tr("Needs %1 on one node; only %2 free.").arg(need).arg(total / 1000),
                        shrinkingTo(placement.gpu, most));
    return unplaced(Reason::Fragmented,
                    Tr::tr("Needs %1 on one node; %2 are free, but at most %3 on any node.")
                        .arg(need)
                        .arg(total / 1000)
                        .arg(most / 1000),
                    shrinkingTo(placement.gpu, most));
}

std::optional<Progress> somethingElseIsTaken(const Placement &placement)
{
    const auto rank = [&placement](const Candidate &each) {
        return std::tuple(!each.couldServe(), each.fit.lacks.contains(placement.gpu), each.fit.lacks.size(),
                          each.node->name);
    };
    const Candidate best = std::ranges::min(placement.selected, {}, rank);
    if (best.fit.lacks.isEmpty())
        return std::nullopt;
    const QString &resource = best.fit.lacks.first();
    return unplaced(Reason::Unschedulable,
                    Tr::tr("Needs %1; %2 has %3 free.")
                        .arg(amountWords(resource, placement.needs.requests[resource]), best.node->name,
                             amountWords(resource, best.node->freeOf(resource))),
                    {Remedy::EditResources});
}

// Each may rely on those before it having found nothing.
constexpr std::array placementRules{noNodeIsSelected, noNodeIsLargeEnough, everyLargeNodeIsTainted, gpusAreTaken,
                                    somethingElseIsTaken};

} // namespace

std::optional<Progress> explainPlacement(const PodNeeds &needs, const QList<Node> &nodes)
{
    if (nodes.isEmpty())
        return unplaced(Reason::NeverFits, Tr::tr("The cluster has no nodes at the moment."));
    Placement placement{needs};
    for (const Node &node : nodes) {
        if (const Fit fit = fitOn(node, needs); fit.isSelected && (!node.isReserved || fit.taints.isEmpty()))
            placement.selected.push_back({&node, fit});
    }
    for (const auto [resource, amount] : needs.requests.asKeyValueRange())
        placement.gpu = isAcceleratorResource(resource) && amount > 0 ? resource : placement.gpu;
    return firstFinding(placementRules, placement);
}

Remedy toleratingRemedy(const Taint &taint)
{
    const QString value = taint.value.isEmpty() ? QString() : ",value="_L1 + taint.value;
    const QString effect = taint.effect.isEmpty() ? QString() : ",effect="_L1 + taint.effect;
    return {Remedy::Tolerate, "key="_L1 + taint.key + value + effect};
}

} // namespace gpuperch
