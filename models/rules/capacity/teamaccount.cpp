#include "models/rules/capacity/teamaccount.h"

#include "models/domain/names.h"

namespace gpuperch {

namespace {

// A KAI queue does not name its namespaces. Jobs go to the one that is named after theirs, unless they name another.
bool isKaiQueueOf(const Queue &queue, const QString &team)
{
    return queue.name == team || usualNamespaceOf(queue.name) == team
           || std::ranges::any_of(queue.waiting, [&team](const Waiter &each) { return each.job.nameSpace == team; });
}

QList<GpuLimit> limitsIn(const Queue &queue, const QString &resource)
{
    QList<GpuLimit> limits;
    for (const QueueQuota &allowance : queue.allowances) {
        if (allowance.resource == resource)
            limits.append({.kind = queue.kind,
                           .name = queue.name,
                           .nameSpace = queue.nameSpace,
                           .resource = resource,
                           .flavor = allowance.flavor,
                           .gpus = allowance.limit ? std::optional(*allowance.limit / 1000) : std::nullopt});
    }
    const QString enforced = "requests."_L1 + resource;
    const Amounts &stated = queue.uncounted;
    if (limits.isEmpty()
        && (stated.contains(enforced) || stated.contains(resource) || stated.contains("limits."_L1 + resource)))
        limits.append({queue.kind,
                       queue.name,
                       queue.nameSpace,
                       resource,
                       {},
                       stated.contains(enforced) ? std::optional(stated[enforced] / 1000) : std::nullopt});
    return limits;
}

qint64 inThousandths(double gpus)
{
    return qRound64(gpus * 1000);
}

void setFromTeam(QueueQuota &allowance, const QList<const ShareAccount *> &shares)
{
    allowance.onNodes = allowance.waiting = 0;
    for (const ShareAccount *share : shares) {
        if (share->unit.resource == allowance.resource) {
            *allowance.onNodes += inThousandths(share->used);
            *allowance.waiting += inThousandths(share->waiting);
        }
    }
}

qint64 wantedBy(const QList<Waiter> &waiters, const QString &resource)
{
    qint64 sum = 0;
    for (const Waiter &waiter : waiters)
        sum += waiter.requests.value(resource);
    return sum;
}

} // namespace

std::optional<qint64> QuotaGate::gpus() const
{
    qint64 sum = 0;
    for (const GpuLimit &limit : limits) {
        if (!limit.gpus)
            return std::nullopt;
        sum += *limit.gpus;
    }
    return limits.isEmpty() ? std::nullopt : std::optional(sum);
}

bool QuotaGate::isShared() const
{
    return std::ranges::any_of(limits, [](const GpuLimit &limit) { return !limit.sharedWith.isEmpty(); });
}

QStringList teamsOf(const Queue &queue, const QList<Queue> &queues)
{
    QStringList teams{queue.nameSpace};
    for (const Waiter &waiter : queue.waiting)
        teams.append(waiter.job.nameSpace);
    for (const Queue &local : queue.kind == Queue::KueueCluster ? queues : QList<Queue>()) {
        if (local.kind == Queue::KueueLocal && local.parent == queue.name)
            teams.append(local.nameSpace);
    }
    teams.removeAll(QString());
    teams.removeDuplicates();
    teams.sort();
    return teams;
}

QList<QuotaGate> gatesOf(const QString &team, const QString &resource, const QList<Queue> &queues,
                         const QString &kaiQueue)
{
    QStringList clusterQueues;
    for (const Queue &queue : queues) {
        if (queue.kind == Queue::KueueLocal && queue.nameSpace == team)
            clusterQueues.append(queue.parent);
    }
    QList<QuotaGate> gates;
    QMap<Queue::Kind, QuotaGate> ofQueues;
    for (const Queue &queue : queues) {
        if (queue.kind == Queue::Quota && queue.nameSpace == team) {
            gates.append({limitsIn(queue, resource)});
        } else if ((queue.kind == Queue::KueueCluster && clusterQueues.contains(queue.name))
                   || (queue.kind == Queue::Kai && (queue.name == kaiQueue || isKaiQueueOf(queue, team)))) {
            for (GpuLimit limit : limitsIn(queue, resource)) {
                limit.sharedWith = teamsOf(queue, queues);
                limit.sharedWith.removeAll(team);
                // Only waiting jobs show who uses a KAI queue, so one that is named after another team is theirs too.
                if (queue.kind == Queue::Kai && limit.sharedWith.isEmpty() && queue.name != kaiQueue
                    && queue.name != team && usualNamespaceOf(queue.name) != team)
                    limit.sharedWith.append(queue.name);
                // A queue without bounds that is not the team's own, such as KAI's default, is everybody's.
                if (limit.gpus || queue.name == team || queue.name == kaiQueue)
                    ofQueues[queue.kind].limits.append(limit);
            }
        }
    }
    gates += ofQueues.values();
    gates.removeIf([](const QuotaGate &gate) { return gate.limits.isEmpty(); });
    std::ranges::stable_sort(gates, {}, [](const QuotaGate &gate) {
        return std::pair(gate.gpus().value_or(std::numeric_limits<qint64>::max()), gate.isShared());
    });
    return gates;
}

QueueView withTeamAccounts(QueueView view, const Accounts &accounts, bool seesAllTeams, const QString &nameSpace)
{
    QHash<QString, QList<const ShareAccount *>> shares;
    for (const ShareAccount &share : accounts.teams)
        shares[share.name].append(&share);
    QHash<std::pair<QString, QString>, QString> clusterQueues;
    for (const Queue &queue : std::as_const(view.queues)) {
        if (queue.kind == Queue::KueueLocal)
            clusterQueues.insert({queue.nameSpace, queue.name}, queue.parent);
    }
    // Kueue counts a job from its admission. The line for nodes says which of those have no node yet.
    QHash<std::pair<QString, QString>, QList<Waiter>> unplaced;
    for (const Queue &line : std::as_const(view.queues)) {
        for (const Waiter &waiter : line.kind == Queue::Scheduler ? line.waiting : QList<Waiter>()) {
            if (!waiter.isAdmitted)
                continue;
            const std::pair local(waiter.job.nameSpace, view.admittedJobs.value(waiter.id));
            unplaced[local].append(waiter);
            unplaced[{{}, clusterQueues.value(local)}].append(waiter);
        }
    }
    for (Queue &queue : view.queues) {
        if (!seesAllTeams && (queue.nameSpace.isEmpty() || queue.nameSpace != nameSpace))
            continue;
        for (QueueQuota &allowance : queue.allowances) {
            // Which flavor a waiting job will get is not known.
            if (!isAcceleratorResource(allowance.resource)
                || std::ranges::count(queue.allowances, allowance.resource, &QueueQuota::resource) > 1)
                continue;
            if (queue.kind == Queue::Quota) {
                setFromTeam(allowance, shares.value(queue.nameSpace));
            } else if (queue.isOfKueue() || queue.kind == Queue::Kai) {
                const qint64 admitted =
                    queue.isOfKueue() ? wantedBy(unplaced.value({queue.nameSpace, queue.name}), allowance.resource) : 0;
                allowance.onNodes = std::max<qint64>(allowance.used - admitted, 0);
                allowance.waiting = admitted + wantedBy(queue.waiting, allowance.resource);
            }
        }
    }
    return view;
}

} // namespace gpuperch
