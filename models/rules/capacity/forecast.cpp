#include "models/rules/capacity/forecast.h"

#include "base/quantity.h"
#include "base/text.h"
#include "models/rules/capacity/antiaffinity.h"
#include "models/rules/diagnosis/placementrules.h"

#include <numeric>

namespace gpuperch {

namespace {

constexpr qsizetype namedJobs = 3;

QString someOf(QStringList names)
{
    names.removeDuplicates();
    const QString first = names.mid(0, namedJobs).join(u", ");
    return names.size() > namedJobs ? Tr::tr("%1 and %2 more").arg(first).arg(names.size() - namedJobs) : first;
}

QStringList jobNamesOf(const QList<PodLoad> &loads, const ClusterSnapshot &situation)
{
    QStringList names;
    for (const PodLoad &load : loads) {
        const JobPtr job = situation.jobs.jobOf(load);
        names.append(job ? job->name : load.name);
    }
    return names;
}

Amounts totalOf(const Demand &demand)
{
    Amounts total;
    for (const Demand::Pods &set : demand.sets) {
        for (const auto [resource, amount] : set.needs.requests.asKeyValueRange())
            total[resource] += std::min(amount, qint64{1} << 50) * std::min(set.count, 4096);
    }
    return total;
}

/// Nothing for a priority that cannot be read.
std::optional<qint64> priorityOf(const Demand &demand, const QueueView &queues)
{
    const auto found = std::ranges::find_if(queues.priorities, [&demand](const Priority &each) {
        return each.name == demand.priorityClass && !each.isOfQueues;
    });
    return found != queues.priorities.end() ? found->value
           : demand.priorityClass.isEmpty() ? std::optional<qint64>(0)
                                            : std::nullopt;
}

/// The resource of which the queue has too little left, in any of its flavours.
QString shortageIn(const Queue &queue, const Amounts &total)
{
    for (const auto [resource, amount] : total.asKeyValueRange()) {
        bool isLimited = false;
        bool hasRoom = false;
        for (const QueueQuota &allowance : queue.allowances) {
            isLimited |= allowance.resource == resource;
            hasRoom |=
                allowance.resource == resource && (!allowance.limit || allowance.used + amount <= *allowance.limit);
        }
        if (isLimited && !hasRoom && amount > 0)
            return resource;
    }
    return {};
}

const Queue *queueNamed(Queue::Kind kind, const QString &nameSpace, const QString &name, const QueueView &view)
{
    const auto found = std::ranges::find_if(view.queues, [&](const Queue &each) {
        return each.kind == kind && each.nameSpace == nameSpace && each.name == name;
    });
    return found == view.queues.end() ? nullptr : &*found;
}

std::optional<Forecast> byKueue(const Demand &demand, const QueueView &view)
{
    if (demand.queue.isEmpty())
        return std::nullopt;
    const Queue *local = queueNamed(Queue::KueueLocal, demand.nameSpace, demand.queue, view);
    const Queue *shared = local ? queueNamed(Queue::KueueCluster, {}, local->parent, view) : nullptr;
    if (local && (local->isHeld || (shared && shared->isHeld)))
        return Forecast{Forecast::Waits,
                        Tr::tr("The queue %1 is held (paused), so it starts no new jobs.").arg(demand.queue)};
    if (!shared)
        return Forecast{Forecast::CannotTell,
                        Tr::tr("The queue %1 does not exist here, or you may not read its quota.").arg(demand.queue)};
    QStringList ahead;
    for (const Waiter &waiter : shared->waiting)
        ahead.append(waiter.job.name);
    const QString shortage = shortageIn(*shared, totalOf(demand));
    if (shortage.isEmpty())
        return ahead.isEmpty()
                   ? std::nullopt
                   : std::optional(Forecast{Forecast::CannotTell,
                                            Tr::tr("The queue %1 has room for it, but may let %2 start first.")
                                                .arg(demand.queue, someOf(ahead))});
    if (!shared->parent.isEmpty())
        return Forecast{Forecast::CannotTell,
                        Tr::tr("The queue %1 is out of %2, but may be able to borrow from other queues.")
                            .arg(demand.queue, shortage)};
    return Forecast{Forecast::Waits,
                    ahead.isEmpty()
                        ? Tr::tr("The queue %1 has too little %2 left.").arg(demand.queue, shortage)
                        : Tr::tr("It would wait in the queue %1, behind %2.").arg(demand.queue, someOf(ahead))};
}

std::optional<Forecast> byQuota(const Demand &demand, const QueueView &view)
{
    for (const Queue &queue : view.queues) {
        const QString shortage = queue.kind == Queue::Quota && queue.nameSpace == demand.nameSpace
                                     ? shortageIn(queue, totalOf(demand))
                                     : QString();
        if (!shortage.isEmpty())
            return Forecast{Forecast::Waits, Tr::tr("The quota %1 has too little %2 left.").arg(queue.name, shortage)};
    }
    return std::nullopt;
}

// The scheduler keeps the room that it has made for a pod.
QList<Node> withNominees(QList<Node> nodes, const FleetView &fleet)
{
    for (const PodLoad &load : fleet.waiting) {
        const auto node =
            load.nominatedNode.isEmpty() ? nodes.end() : std::ranges::find(nodes, load.nominatedNode, &Node::name);
        if (node != nodes.end() && node->used)
            addTo(*node->used, load.requests);
    }
    return nodes;
}

Forecast waitingForRoom(const Demand &demand, const PodNeeds &needs, const QList<Node> &nodes, int placed,
                        const ClusterSnapshot &situation)
{
    QHash<QString, QStringList> lacksByNode;
    for (const Node &node : nodes) {
        if (const Fit fit = fitOn(node, needs); fit.couldServe())
            lacksByNode.insert(node.name, fit.lacks);
    }
    QList<PodLoad> holders = situation.fleet.loads;
    holders.removeIf([&](const PodLoad &load) {
        return std::ranges::none_of(lacksByNode.value(load.node),
                                    [&load](const QString &resource) { return load.requests.value(resource) > 0; });
    });
    const std::optional<qint64> priority = priorityOf(demand, situation.queues);
    if (!priority
        || std::ranges::any_of(holders, [&priority](const PodLoad &load) { return load.priority < *priority; }))
        return {
            Forecast::CannotTell,
            Tr::tr("No node has room, but it may get some if the cluster stops (preempts) jobs of a lower priority.")};

    QList<PodLoad> ahead = situation.fleet.waiting;
    ahead.removeIf([&](const PodLoad &load) {
        const auto isContested = [&](const Node &node) {
            return lacksByNode.contains(node.name) && fitOn(node, *load.needs).couldServe();
        };
        return !load.needs || load.priority < *priority || std::ranges::none_of(nodes, isContested);
    });
    QStringList sentences{placed > 0 ? Tr::tr("Only %1 of its pods would have room.").arg(placed)
                                     : explainPlacement(needs, nodes).value_or(Progress()).message};
    if (!holders.isEmpty())
        sentences.append(Tr::tr("In use by %1.").arg(someOf(jobNamesOf(holders, situation))));
    if (!ahead.isEmpty())
        sentences.append(Tr::tr("It would wait behind %1.").arg(someOf(jobNamesOf(ahead, situation))));
    if (const auto estimate =
            totalOf(demand).value(u"pods"_s) > 1000
                ? std::nullopt
                : StartEstimator(situation.fleet, situation.jobs, situation.now).estimate(needs, ahead))
        sentences.append(Tr::tr("It may start %1, %2.").arg(estimate->text(), estimate->basis));
    return {Forecast::Waits, sentences.join(u' ')};
}

Forecast byPlacing(const Demand &demand, const ClusterSnapshot &situation)
{
    QList<Node> nodes = withNominees(*situation.fleet.nodes, situation.fleet);
    Forecast forecast{Forecast::StartsNow};
    int placed = 0;
    for (const Demand::Pods &set : demand.sets) {
        const PodNeeds &needs = set.needs;
        int left = set.count;
        for (Node &node : nodes) {
            if (&needs == &demand.sets.first().needs && fitOn(node, needs).servesNow())
                forecast.nodes.append(node.name);
            for (; left > 0 && fitOn(node, needs).servesNow(); --left, ++placed)
                addTo(*node.used, needs.requests);
        }
        if (left > 0)
            return waitingForRoom(demand, needs, nodes, placed, situation);
    }
    forecast.message = placed > 1 ? Tr::tr("All %1 of its pods have room.").arg(placed)
                       : forecast.nodes.size() == 1
                           ? Tr::tr("It fits on %1.").arg(forecast.nodes.first())
                           : Tr::tr("It fits on %1 nodes: %2.").arg(forecast.nodes.size()).arg(someOf(forecast.nodes));
    return forecast;
}

/// `roomy` is the forecast by room alone, which says that the job starts now.
Forecast byAntiAffinity(const Forecast &roomy, const Demand &demand, const ClusterSnapshot &situation)
{
    const BarredDemand possibly = barredByAntiAffinity(demand, situation.fleet, WhenInDoubt::Bar);
    if (possibly.causes.isEmpty())
        return roomy;
    if (Forecast elsewhere = byPlacing(possibly.demand, situation); elsewhere.kind == Forecast::StartsNow)
        return elsewhere;
    const BarredDemand surely = barredByAntiAffinity(demand, situation.fleet, WhenInDoubt::Allow);
    const std::optional<qint64> priority = priorityOf(demand, situation.queues);
    const bool mayPushAside = !priority || std::ranges::any_of(surely.causes, [&priority](const PodLoad &load) {
        return load.priority < *priority;
    });
    if (mayPushAside || byPlacing(surely.demand, situation).kind != Forecast::Waits)
        return {
            Forecast::CannotTell,
            Tr::tr("There is room, but a rule of %1 about which jobs may run nearby (anti-affinity) may keep it away.")
                .arg(someOf(jobNamesOf(possibly.causes, situation)))};
    return {Forecast::Waits,
            Tr::tr("There is room, but a rule of %1 about which jobs may run nearby (anti-affinity) keeps it away.")
                .arg(someOf(jobNamesOf(surely.causes, situation)))};
}

Demand inTermsOf(const FleetView &fleet, Demand demand)
{
    for (Demand::Pods &set : demand.sets) {
        for (const auto [resource, alias] : fleet.aliases.asKeyValueRange()) {
            if (const qint64 amount = set.needs.requests.take(resource); amount > 0)
                set.needs.requests[alias] += amount;
        }
    }
    return demand;
}

Forecast withoutNode(const PodNeeds &needs, const ClusterSnapshot &situation)
{
    const QList<Node> &nodes = *situation.fleet.nodes;
    const auto isUncounted = [&nodes](const QString &resource) {
        return resource.startsWith(draPrefix)
               && std::ranges::none_of(nodes, [&](const Node &node) { return node.capacity.contains(resource); });
    };
    if (std::ranges::any_of(needs.requests.keys(), isUncounted))
        return {Forecast::CannotTell, Tr::tr("No node shows the devices that it asks for through Dynamic Resource "
                                             "Allocation (DRA), or you may not see them.")};
    const QString cause = explainPlacement(needs, nodes).value_or(Progress()).message;
    if (const QString &autoscaler = situation.facts.autoscaler; !autoscaler.isEmpty())
        return {Forecast::CannotTell, Tr::tr("%1 But %2 may add a node for it.").arg(cause, autoscaler)};
    return {Forecast::FitsNoNode, Tr::tr("%1 You can still submit it, in case the cluster adds a node.").arg(cause)};
}

// The scheduler places such a pod, and the node then refuses it.
bool asksTooMuchOfASharedGpu(const Demand &demand, const QList<Node> &nodes)
{
    return std::ranges::any_of(demand.sets, [&nodes](const Demand::Pods &set) {
        return set.needs.requests.value(u"nvidia.com/gpu"_s) > 1000
               && std::ranges::any_of(nodes, [&set](const Node &node) {
                      return node.labels.value(u"cloud.google.com/gke-gpu-sharing-strategy"_s) == u"time-sharing"
                             && fitOn(node, set.needs).servesNow();
                  });
    });
}

QString doubtAbout(const Demand &demand, const ClusterSnapshot &situation)
{
    if (!demand.unmodelled.isEmpty())
        return Tr::tr("But %1 may keep it from starting there, and gpuperch does not check that.")
            .arg(demand.unmodelled);
    if (asksTooMuchOfASharedGpu(demand, *situation.fleet.nodes))
        return Tr::tr("But a node with time-shared GPUs refuses a container that asks for more than one.");
    for (const QString &name : demand.claims) {
        const ClaimFacts *claim = situation.facts.claim(name);
        const bool isFromOneNode =
            !claim || claim->access == AccessMode::OneNode || claim->access == AccessMode::OnePod;
        if (isFromOneNode && (!claim || claim->isBound))
            return Tr::tr("But its storage (the claim %1) may be tied to another node, or in use.").arg(name);
    }
    for (const Queue &queue : situation.queues.queues) {
        const auto isOfLimits = [](const QueueQuota &each) { return each.resource.startsWith("limits."_L1); };
        const bool isUnjudged = !queue.note.isEmpty() || std::ranges::any_of(queue.allowances, isOfLimits);
        if (queue.kind == Queue::Quota && queue.nameSpace == demand.nameSpace && isUnjudged)
            return Tr::tr("But the quota %1 has rules that gpuperch does not check, which may make it wait.")
                .arg(queue.name);
    }
    return situation.queues.knowsQuotas ? QString()
                                        : Tr::tr("But a quota may make it wait, and you may not read quotas to check.");
}

Forecast forecastOfOne(const Demand &planned, const ClusterSnapshot &situation)
{
    const Demand demand = inTermsOf(situation.fleet, planned);
    const std::optional<QList<Node>> &nodes = situation.fleet.nodes;
    for (const Demand::Pods &set : nodes ? demand.sets : QList<Demand::Pods>()) {
        if (std::ranges::none_of(*nodes, [&set](const Node &node) { return fitOn(node, set.needs).couldServe(); }))
            return withoutNode(set.needs, situation);
    }
    for (const auto rule : {byKueue, byQuota}) {
        if (const std::optional<Forecast> forecast = rule(demand, situation.queues))
            return *forecast;
    }
    if (demand.hasOtherScheduler)
        return {Forecast::CannotTell,
                Tr::tr("Its node is chosen by a scheduler with rules of its own, which gpuperch cannot predict.")};
    if (!nodes || !situation.fleet.seesAllLoads)
        return {Forecast::CannotTell, Tr::tr("You may not see what is free on the nodes.")};

    Forecast forecast = byPlacing(demand, situation);
    if (forecast.kind == Forecast::StartsNow)
        forecast = byAntiAffinity(forecast, demand, situation);
    if (forecast.kind == Forecast::Waits && !situation.facts.autoscaler.isEmpty())
        forecast.message += u' ' + Tr::tr("Or %1 may add a node for it.").arg(situation.facts.autoscaler);
    if (const QString doubt = doubtAbout(demand, situation); forecast.kind == Forecast::StartsNow && !doubt.isEmpty())
        forecast = {Forecast::CannotTell, forecast.message + u' ' + doubt, forecast.nodes};
    return forecast;
}

/// `first` is the forecast for one run, which starts now.
Forecast forecastOfSweep(Forecast first, const Demand &demand, const ClusterSnapshot &situation)
{
    const auto kindFor = [&](int runs) {
        Demand together = demand;
        for (Demand::Pods &set : together.sets)
            set.count *= runs;
        return forecastOfOne(together, situation).kind;
    };
    int starting = 1;
    for (int tooMany = demand.runs + 1; tooMany - starting > 1;) {
        const int middle = std::midpoint(starting, tooMany);
        (kindFor(middle) == Forecast::StartsNow ? starting : tooMany) = middle;
    }
    first.isPartial = starting < demand.runs;
    first.message =
        !first.isPartial ? Tr::tr("There is room for all %1 runs.").arg(demand.runs)
        : kindFor(starting + 1) == Forecast::CannotTell
            ? Tr::tr("There is room for at least %1 of the %2 runs.").arg(starting).arg(demand.runs)
            : Tr::tr("There is room for %1 of the %2 runs. The others wait their turn.").arg(starting).arg(demand.runs);
    return first;
}

} // namespace

QString Forecast::title() const
{
    if (isPartial)
        return Tr::tr("Some runs start now");
    return QStringList{Tr::tr("Starts now"), Tr::tr("Cannot tell when it starts"), Tr::tr("Would wait"),
                       Tr::tr("Fits no current node")}
        .at(kind);
}

Forecast forecastOf(const Demand &planned, const ClusterSnapshot &situation)
{
    const Forecast first = forecastOfOne(planned, situation);
    return planned.runs > 1 && first.kind == Forecast::StartsNow ? forecastOfSweep(first, planned, situation) : first;
}

} // namespace gpuperch
