#include "yarn/yarncapacity.h"

#include "base/quantity.h"
#include "models/domain/fleetview.h"
#include "models/domain/queue.h"
#include "yarn/api/replies.h"
#include "yarn/api/restclient.h"
#include "yarn/jobs/applicationfeed.h"

namespace gpuperch::yarn {

namespace {

QList<Node> nodesIn(const Json &reply)
{
    QMap<QString, Node> byName;
    for (const Json &report : objectsIn(valueAt(reply, "nodes.node"))) {
        const QString state = textAt(report, "state");
        const Amounts used = amountsIn(valueAt(report, "usedResource"));
        // Older versions give no total.
        Amounts total = amountsIn(valueAt(report, "availableResource"));
        addTo(total, used);
        const Node node{.name = textAt(report, "nodeHostName"),
                        .allocatable = total,
                        .used = used,
                        .capacity = total,
                        .isCordoned = state == u"DECOMMISSIONING",
                        .isReady = state == u"RUNNING" || state == u"DECOMMISSIONING"};
        // A node that has restarted is listed in its former life too.
        if (node.isReady || !byName.contains(node.name))
            byName.insert(node.name, node);
    }
    return byName.values();
}

QStringList nodeIdsIn(const Json &reply)
{
    QStringList ids;
    for (const Json &report : objectsIn(valueAt(reply, "nodes.node")))
        ids.append(textAt(report, "id"));
    return ids;
}

QList<PodLoad> loadsIn(const ApplicationFeed &feed)
{
    QList<PodLoad> loads;
    for (const ApplicationFeed::Entry &entry : feed.entries()) {
        for (const Instance &instance : entry.application.instances) {
            if (instance.isRunning && !entry.application.hasEnded())
                loads.append({.uid = instance.id,
                              .name = instance.id,
                              .node = instance.node.host(),
                              .requests = instance.resources,
                              .createdAt = instance.startedAt});
        }
    }
    std::ranges::sort(loads, {}, &PodLoad::uid);
    return loads;
}

QList<Waiter> waitersIn(const ApplicationFeed &feed, const QString &path)
{
    QList<Waiter> waiters;
    for (const auto &[application, row, lookedAt] : feed.entries()) {
        const bool waits = row && (row->progress.state == JobState::Queued || row->progress.state == JobState::Pending);
        // Before Hadoop 3.4, an application names only the last part of its queue's path.
        if (waits && (row->queue == path || row->queue == path.section(u'.', -1)))
            waiters.append({.id = row->id,
                            .job = row->ref(),
                            .requests = application.pending,
                            .since = row->createdAt,
                            .message = row->progress.message,
                            .gpus = row->gpus});
    }
    std::ranges::sort(waiters, {}, [](const Waiter &waiter) { return std::tie(waiter.since, waiter.id); });
    return waiters;
}

QList<QueueQuota> allowancesOf(const Json &report)
{
    const Amounts used = amountsIn(valueAt(report, "resourcesUsed"));
    const Amounts guaranteed = amountsIn(valueAt(report, "minEffectiveCapacity"));
    const Amounts most = amountsIn(valueAt(report, "maxEffectiveCapacity"));
    QList<QueueQuota> allowances;
    for (const QString &resource : QStringList{gpuResource, u"cpu"_s, u"memory"_s}) {
        const qint64 limit = guaranteed.value(resource);
        if (guaranteed.contains(resource))
            allowances.append({resource,
                               {},
                               used.value(resource),
                               limit,
                               std::max<qint64>(used.value(resource) - limit, 0),
                               most.value(resource) > limit});
    }
    return allowances;
}

void addQueues(QueueView &view, const Json &parent, const QString &parentPath, const ApplicationFeed &feed)
{
    for (const Json &report : objectsIn(valueAt(parent, "queues.queue"))) {
        const QString path = (parentPath.isEmpty() ? QString() : parentPath + u'.') + textAt(report, "queueName");
        Queue queue{.kind = Queue::Capacity,
                    .name = path,
                    .parent = parentPath,
                    .allowances = allowancesOf(report),
                    .isHeld = valueAt(report, "state") != "RUNNING"_L1};
        if (hasMember(report, "numActiveApplications")) {
            queue.waiting = waitersIn(feed, path);
            queue.pending = static_cast<int>(queue.waiting.size());
            queue.admitted = std::max(asInt(valueAt(report, "numApplications")) - *queue.pending, 0);
        }
        view.queues.append(queue);
        addQueues(view, report, path, feed);
    }
}

} // namespace

void YarnCapacity::watchFleet(const QString &, QObject *owner, std::function<void(const FleetView &)> show)
{
    const QString path = u"/ws/v1/cluster/nodes?states=NEW,RUNNING,UNHEALTHY,DECOMMISSIONING"_s;
    follow(path, owner, [this, show](const Json &reply, const FeedStatus &status) {
        show({.nodes = nodesIn(reply),
              .loads = loadsIn(m_feed),
              .seesAllLoads = true,
              .status = status,
              .nodeIds = nodeIdsIn(reply)});
    });
}

void YarnCapacity::watchQueues(const QString &, QObject *owner, std::function<void(const QueueView &)> show)
{
    follow(u"/ws/v1/cluster/scheduler"_s, owner, [this, show](const Json &reply, const FeedStatus &status) {
        const Json root = objectAt(reply, "scheduler.schedulerInfo");
        QueueView view{.knowsQuotas = true, .status = status};
        addQueues(view, root, {}, m_feed);
        std::ranges::sort(view.queues, {}, &Queue::name);
        if (status.isComplete() && valueAt(root, "type") != "capacityScheduler"_L1)
            view.caveats.append(
                Tr::tr("Only the capacity scheduler's queues can be shown, and this cluster has another."));
        show(view);
    });
}

void YarnCapacity::follow(const QString &path, QObject *owner,
                          const std::function<void(const Json &, const FeedStatus &)> &show)
{
    struct Following
    {
        std::optional<Json> reply;
        bool isAsking = false;
    };
    m_feed.watch(owner, [=, this, state = std::make_shared<Following>()] {
        if (std::exchange(state->isAsking, true))
            return;
        m_client.get(path, owner, [state, show](const Result<Json> &reply) {
            state->isAsking = false;
            if (reply)
                show(*(state->reply = *reply), {FeedStatus::Live});
            else
                show(state->reply.value_or(Json::object()),
                     {state->reply ? FeedStatus::Stale : FeedStatus::Unavailable, reply.error()});
        });
    });
}

} // namespace gpuperch::yarn
