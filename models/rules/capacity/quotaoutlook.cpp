#include "models/rules/capacity/quotaoutlook.h"

#include "models/rules/capacity/packing.h"

namespace gpuperch {

namespace {

bool holdsLimit(const Queue &queue, const GpuLimit &limit)
{
    return queue.kind == limit.kind && queue.name == limit.name && queue.nameSpace == limit.nameSpace;
}

void applyChange(QList<Queue> &queues, const QuotaChange &change)
{
    for (const GpuLimit &limit : change.limits) {
        for (Queue &queue : queues) {
            for (QueueQuota &allowance : queue.allowances) {
                if (!holdsLimit(queue, limit) || allowance.resource != limit.resource
                    || allowance.flavor != limit.flavor)
                    continue;
                allowance.limit = change.request.gpus * 1000;
                allowance.mayBorrow = allowance.mayBorrowBeyond(*allowance.limit);
            }
        }
    }
}

Amounts amountsWantedBy(const Waiter &waiter, const QList<PodGroupNeeds> &groups, const QString &resource)
{
    Amounts total = waiter.requests;
    if (!total.isEmpty())
        return total;
    for (const auto &[needs, count] : groups) {
        for (const auto [name, amount] : needs.requests.asKeyValueRange())
            total[name] += amount * count;
    }
    return groups.isEmpty() ? Amounts{{resource, qRound64(waiter.gpus * 1000)}} : total;
}

/// Counts `wanted` against the queue, each resource in its first flavor with room. Returns the obstacle, if any.
std::optional<WaiterOutlook::Outcome> charge(Queue &queue, const Amounts &wanted)
{
    std::optional<WaiterOutlook::Outcome> obstacle;
    if (queue.isHeld)
        obstacle = WaiterOutlook::StillWaits;
    for (const auto [resource, amount] : wanted.asKeyValueRange()) {
        bool isLimited = false;
        bool couldFit = false;
        bool isCharged = false;
        for (QueueQuota &allowance : queue.allowances) {
            if (allowance.resource != resource || isCharged || amount == 0)
                continue;
            isLimited = true;
            couldFit |= !allowance.limit || amount <= *allowance.limit || allowance.mayBorrow;
            isCharged = !allowance.limit || allowance.used + amount <= *allowance.limit;
            allowance.used += isCharged ? amount : 0;
        }
        if (isLimited && !couldFit)
            return WaiterOutlook::NeverFits;
        if (isLimited && !isCharged)
            obstacle = WaiterOutlook::StillWaits;
    }
    return obstacle;
}

/// Returns the positions of the queues that a job which waits in `line` has yet to pass.
QList<qsizetype> queuesAhead(const Queue &line, const Waiter &waiter, const QList<Queue> &queues)
{
    QList<qsizetype> positions;
    for (qsizetype position = 0; position < queues.size(); ++position) {
        const Queue &queue = queues[position];
        const bool isLine = line.kind != Queue::Quota && queue.kind == line.kind && queue.name == line.name;
        // The pods that wait for KAI exist, and so have passed the ResourceQuotas.
        const bool isQuota =
            queue.kind == Queue::Quota && queue.nameSpace == waiter.job.nameSpace && line.kind != Queue::Kai;
        const bool isHardParent = line.kind == Queue::Kai && queue.kind == Queue::Kai && queue.name == line.parent
                                  && std::ranges::none_of(queue.allowances, &QueueQuota::mayBorrow);
        const bool isHeldLocal = queue.kind == Queue::KueueLocal && queue.isHeld
                                 && std::ranges::count(queue.waiting, waiter.id, &Waiter::id) > 0;
        if (isLine || isQuota || isHardParent || isHeldLocal)
            positions.append(position);
    }
    return positions;
}

} // namespace

QList<WaiterOutlook> outlooksAfter(const QuotaChange &change, const QueueView &view, const FleetView &fleet,
                                   const NeedsByJob &needs)
{
    const QuotaRequest &request = change.request;
    QList<Queue> queues = view.queues;
    applyChange(queues, change);
    Packing packing(fleet);
    QList<WaiterOutlook> outlooks;
    for (const Queue &line : view.queues) {
        // Any of a team's quotas may be the one that a refusal named.
        const bool isConcerned = std::ranges::any_of(change.limits, [&line](const GpuLimit &limit) {
            return holdsLimit(line, limit)
                   || (limit.kind == Queue::Quota && line.kind == Queue::Quota && line.nameSpace == limit.nameSpace);
        });
        bool isBlocked = false;
        for (const Waiter &waiter : isConcerned ? line.waiting : QList<Waiter>()) {
            const QList<PodGroupNeeds> groups = needs.value(waiter.job.id);
            const Amounts wanted = amountsWantedBy(waiter, groups, request.resource);
            if (wanted.value(request.resource) == 0 && waiter.gpus == 0)
                continue;
            QList<Queue> charged = queues;
            std::optional<WaiterOutlook::Outcome> obstacle;
            for (const qsizetype position : queuesAhead(line, waiter, queues))
                obstacle = std::max(obstacle, charge(charged[position], wanted));
            if (obstacle || isBlocked) {
                isBlocked = line.isStrict;
                outlooks.append({waiter, obstacle.value_or(WaiterOutlook::StillWaits)});
                continue;
            }
            queues = charged;
            const std::optional<bool> findsRoom = groups.isEmpty() ? std::nullopt : packing.place(groups);
            outlooks.append({waiter,
                             !findsRoom   ? WaiterOutlook::GetsQuota
                             : *findsRoom ? WaiterOutlook::Starts
                                          : WaiterOutlook::WaitsForNode,
                             line.kind == Queue::Quota});
        }
    }
    return outlooks;
}

} // namespace gpuperch
