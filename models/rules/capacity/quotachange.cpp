#include "models/rules/capacity/quotachange.h"

#include "models/rules/capacity/quotaoutlook.h"
#include "models/rules/capacity/teamaccount.h"

namespace gpuperch {

namespace {

constexpr qint64 mostQuotaGpus = 1'000'000;

QString capitalised(QString text)
{
    return text.replace(0, 1, text.left(1).toUpper());
}

QString wholeGpusText(qint64 gpus)
{
    return gpuCountText(static_cast<double>(gpus));
}

QString titlesOf(const QList<GpuLimit> &limits)
{
    QStringList titles;
    std::ranges::transform(limits, std::back_inserter(titles), &GpuLimit::title);
    return titles.join(u", ");
}

// A flavor with no GPUs is usually there only because Kueue wants each flavor to list every resource.
Result<GpuLimit> soleLimitOf(const QList<GpuLimit> &limits, const QString &team)
{
    QList<GpuLimit> inUse = limits;
    inUse.removeIf([](const GpuLimit &limit) { return limit.gpus == 0; });
    if (limits.size() == 1 || inUse.size() == 1)
        return inUse.value(0, limits.first());
    return badInput(Tr::tr("%1 gets its GPUs from several places: %2. Choose one, as with --queue and --flavor.")
                        .arg(team, titlesOf(limits)));
}

Result<QList<GpuLimit>> namedLimit(const QuotaRequest &request, const QList<QuotaGate> &gates)
{
    QList<GpuLimit> all;
    for (const QuotaGate &gate : gates)
        all += gate.limits;
    QList<GpuLimit> named = all;
    named.removeIf([&request](const GpuLimit &limit) {
        return (!request.queue.isEmpty() && limit.name != request.queue && qualifiedNameOf(limit) != request.queue)
               || (!request.flavor.isEmpty() && limit.flavor != request.flavor);
    });
    if (named.isEmpty())
        return failure({Error::NotFound, Tr::tr("No quota or queue of that name and flavor limits %1. It has: %2.")
                                             .arg(request.team, all.isEmpty() ? Tr::tr("none") : titlesOf(all))});
    return soleLimitOf(named, request.team).map([](const GpuLimit &limit) { return QList{limit}; });
}

Result<QList<GpuLimit>> newQuota(const QuotaRequest &request, const QueueView &view)
{
    QStringList names;
    for (const Queue &queue : view.queues) {
        if (queue.nameSpace != request.team)
            continue;
        if (queue.kind == Queue::Quota)
            names.append(queue.name);
        const auto isItsParent = [&queue](const Queue &other) {
            return other.kind == Queue::KueueCluster && other.name == queue.parent;
        };
        if (queue.kind == Queue::KueueLocal && !queue.parent.isEmpty()
            && std::ranges::none_of(view.queues, isItsParent))
            return failure({Error::Forbidden,
                            Tr::tr("%1 uses the cluster queue %2, which does not exist or which you may not list.")
                                .arg(request.team, queue.parent)});
    }
    QString name = u"gpus"_s;
    for (int number = 2; names.contains(name); ++number)
        name = u"gpus-%1"_s.arg(number);
    return QList{GpuLimit{.name = name, .nameSpace = request.team, .resource = request.resource, .exists = false}};
}

QueueQuota allowanceUnder(const GpuLimit &limit, const QueueView &view)
{
    QueueQuota own;
    for (const Queue &queue : view.queues) {
        if (queue.kind != limit.kind || queue.name != limit.name || queue.nameSpace != limit.nameSpace)
            continue;
        for (const QueueQuota &allowance : queue.allowances)
            own = allowance.resource == limit.resource && allowance.flavor == limit.flavor ? allowance : own;
    }
    return own;
}

// The tightest of the team's own gates decides. When it is raised past the others, they have to follow.
Result<QList<GpuLimit>> limitsToChange(const QuotaRequest &request, const QList<QuotaGate> &gates,
                                       const QueueView &view)
{
    if (!request.queue.isEmpty() || !request.flavor.isEmpty())
        return namedLimit(request, gates);
    if (gates.isEmpty())
        return newQuota(request, view);
    QList<QuotaGate> own = gates;
    own.removeIf([](const QuotaGate &gate) { return gate.isShared(); });
    QList<GpuLimit> limits;
    for (const QuotaGate &gate : own.isEmpty() ? gates.first(1) : own) {
        // Behind a queue that borrows, a wider gate is what really holds the team.
        if (!limits.isEmpty() && gate.gpus().value_or(request.gpus) >= request.gpus
            && !allowanceUnder(limits.last(), view).mayBorrowBeyond(request.gpus * 1000))
            continue;
        const Result<GpuLimit> limit = soleLimitOf(gate.limits, request.team);
        if (!limit)
            return failure(limit.error());
        if (gate.isShared() && (!limit->gpus || *limit->gpus > request.gpus))
            return badInput(
                Tr::tr("%1 has no limit of its own, and lowering %2 would also take GPUs from %3. To do "
                       "that, choose it by name, as with --queue %4.")
                    .arg(request.team, limit->title(), oneLine(limit->sharedWith.join(u", "), 400), limit->name));
        limits.append(*limit);
    }
    return limits;
}

QStringList notesOnLimit(const GpuLimit &limit, qint64 gpus, const QueueView &view)
{
    QStringList notes;
    if (!limit.sharedWith.isEmpty())
        notes.append(Tr::tr("%1 is shared with %2. The number is for all of them together.")
                         .arg(capitalised(limit.title()), oneLine(limit.sharedWith.join(u", "), 400)));
    const QueueQuota own = allowanceUnder(limit, view);
    const QString excess = Tr::tr("Jobs hold %1 of it now, which is more than %2.")
                               .arg(gpuCountText(static_cast<double>(own.used) / 1000), QString::number(gpus));
    if (own.used > gpus * 1000)
        notes.append(excess + u' '
                     + (own.mayBorrow || limit.kind == Queue::Kai
                            ? Tr::tr("The rest counts as borrowed, so its jobs may be stopped (preempted) to make room "
                                     "for other teams.")
                            : Tr::tr("Nothing that runs is stopped, but new pods wait until enough have ended.")));
    else if (own.mayBorrowBeyond(gpus * 1000))
        notes.append(Tr::tr("Beyond that, it may still borrow GPUs that other queues do not use."));
    return notes;
}

QStringList notesOnTeam(const QuotaChange &change, const QList<QuotaGate> &gates, const QueueView &view,
                        const FleetView &fleet)
{
    const QuotaRequest &request = change.request;
    QStringList notes;
    for (const QuotaGate &gate : gates) {
        const bool isChanged = std::ranges::find_first_of(gate.limits, change.limits) != gate.limits.end();
        if (!isChanged && gate.gpus().value_or(request.gpus) < request.gpus)
            notes.append(Tr::tr("%1 is left alone, and still limits the team to %2.")
                             .arg(capitalised(titlesOf(gate.limits)), wholeGpusText(*gate.gpus())));
    }
    for (const Queue &queue : view.queues) {
        if (queue.kind == Queue::Quota && queue.nameSpace == request.team && queue.isScoped)
            notes.append(
                Tr::tr("The quota %1 applies only to some pods. It is left alone, and may still make those pods wait.")
                    .arg(queue.title()));
    }
    qint64 held = 0;
    for (const PodLoad &load : change.limits.first().gpus ? QList<PodLoad>() : fleet.loads)
        held += load.nameSpace == request.team ? load.requests.value(request.resource) / 1000 : 0;
    if (held > request.gpus)
        notes.append(Tr::tr("The team holds %1 now. Nothing that runs is stopped, but new pods wait until enough have "
                            "ended.")
                         .arg(wholeGpusText(held)));
    qint64 present = 0;
    for (const Node &node : fleet.nodes.value_or(QList<Node>()))
        present += node.capacity.value(request.resource) / 1000;
    if (fleet.nodes && request.gpus > present)
        notes.append(Tr::tr("The nodes have only %1 in all.").arg(wholeGpusText(present)));
    return notes;
}

} // namespace

QString WaiterOutlook::title() const
{
    return QStringList{Tr::tr("Starts"), Tr::tr("Gets its quota"), Tr::tr("Then waits for a node"),
                       Tr::tr("Still waits"), Tr::tr("Too large for it")}
        .at(outcome);
}

QString WaiterOutlook::outcomeName() const
{
    return QStringList{u"Starts"_s, u"GetsQuota"_s, u"WaitsForNode"_s, u"StillWaits"_s, u"NeverFits"_s}.at(outcome);
}

QStringList QuotaChange::sentences() const
{
    const QString amount = request.resource == u"nvidia.com/gpu"
                               ? wholeGpusText(request.gpus)
                               : Tr::tr("%1 of %2").arg(QString::number(request.gpus), request.resource);
    QStringList all;
    for (const GpuLimit &limit : limits) {
        const QString title = capitalised(limit.title());
        const QString before = limit.gpus ? QString::number(*limit.gpus) : Tr::tr("no limit");
        all.append(!limit.exists                ? Tr::tr("%1 is made, with %2.").arg(title, amount)
                   : limit.gpus == request.gpus ? Tr::tr("%1 stays at %2.").arg(title, amount)
                                                : Tr::tr("%1 goes from %2 to %3.").arg(title, before, amount));
    }
    return all;
}

QString qualifiedNameOf(const GpuLimit &limit)
{
    return Queue{.kind = limit.kind}.kindName() + u'/' + limit.name;
}

Result<qint64> parseQuotaGpus(const QString &text)
{
    bool isNumber = false;
    const qint64 gpus = text.trimmed().toLongLong(&isNumber);
    if (isNumber && gpus >= 0 && gpus <= mostQuotaGpus)
        return gpus;
    return badInput(Tr::tr("“%1” is not a number of GPUs. Use a whole number from 0 to %2.")
                        .arg(oneLine(text, 40), QString::number(mostQuotaGpus)));
}

QString gpuResourceOf(const QString &team, const QList<Queue> &queues, const FleetView &fleet)
{
    QStringList candidates{u"nvidia.com/gpu"_s};
    for (const Queue &queue : queues) {
        for (const QueueQuota &allowance : queue.allowances) {
            if (isGpuResource(allowance.resource) && !candidates.contains(allowance.resource))
                candidates.append(allowance.resource);
        }
    }
    for (const QString &resource : std::as_const(candidates)) {
        if (!gatesOf(team, resource, queues).isEmpty())
            return resource;
    }
    Amounts present;
    for (const Node &node : fleet.nodes.value_or(QList<Node>()))
        addTo(present, node.capacity);
    QString commonest = candidates.first();
    for (const auto [resource, amount] : present.asKeyValueRange()) {
        if (isGpuResource(resource) && !resource.startsWith(draPrefix) && amount > present.value(commonest))
            commonest = resource;
    }
    return commonest;
}

Result<QuotaChange> planQuotaChange(QuotaRequest request, const QueueView &view, const FleetView &fleet,
                                    const NeedsByJob &needs)
{
    if (!view.status.isComplete() || !view.knowsQuotas)
        return failure(view.status.error.value_or(Error{
            Error::Forbidden,
            Tr::tr("You may not list the quotas of %1. Ask an admin for the rights to list and watch resourcequotas.")
                .arg(request.team)}));
    if (request.resource.isEmpty())
        request.resource = gpuResourceOf(request.team, view.queues, fleet);
    const QList<QuotaGate> gates =
        gatesOf(request.team, request.resource, view.queues, request.queue.section(u'/', -1));
    return limitsToChange(request, gates, view).map([&](const QList<GpuLimit> &limits) {
        QuotaChange change{request, limits};
        change.outlooks = outlooksAfter(change, view, fleet, needs);
        for (const GpuLimit &limit : limits)
            change.notes += notesOnLimit(limit, request.gpus, view);
        change.notes += notesOnTeam(change, gates, view, fleet) + view.caveats;
        change.notes.removeDuplicates();
        return change;
    });
}

} // namespace gpuperch
