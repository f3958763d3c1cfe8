#include "app/cli/command.h"
#include "app/cli/occupancyloading.h"
#include "app/cli/queueoutput.h"

namespace gpuperch::cli {

namespace {

Result<void> listQueues(Invocation &invocation, const Connection &connection)
{
    // The second shares the first's watches, and lists the pods again with those that have succeeded.
    const auto withEstimates = [&](const std::shared_ptr<Occupancy> &present) {
        return invocation.format == Format::Table && hasStartToEstimate(present->fleet())
                   ? loadOccupancy(invocation, connection, Occupancy::Estimates::Wanted)
                   : present;
    };
    return loadOccupancy(invocation, connection)
        .and_then(withEstimates)
        .and_then([&](const std::shared_ptr<Occupancy> &occupancy) -> Result<void> {
            if (const FeedStatus &queues = occupancy->queues().status; queues.state == FeedStatus::Unavailable)
                return failure(*queues.error);
            printQueues(invocation.format, *occupancy);
            return {};
        });
}

Result<QueueView> loadQueues(Invocation &invocation, const Connection &connection)
{
    return invocation.await<QueueView>([&](QObject *owner, const Callback<QueueView> &done) {
        connection.cluster->queues()->watchQueues(connection.nameSpace, owner, [done](const QueueView &view) {
            if (view.status.state == FeedStatus::Unavailable)
                done(failure(*view.status.error));
            else if (view.status.isComplete())
                done(view);
        });
    });
}

bool isOfKind(const JobRef &wanted, const QString &kind)
{
    return wanted.kind.isEmpty() || wanted.kind.compare(kind, Qt::CaseInsensitive) == 0;
}

Result<void> holdQueue(Invocation &invocation, const Connection &connection, const QueueView &view, const QString &name,
                       bool isHeld)
{
    const JobRef wanted = connection.job(name);
    QList<Queue> found = view.queues;
    found.removeIf([&wanted](const Queue &queue) {
        return !queue.isOfKueue() || queue.name != wanted.name || !isOfKind(wanted, queue.kindName())
               || (queue.kind == Queue::KueueLocal && queue.nameSpace != wanted.nameSpace);
    });
    if (found.isEmpty())
        return failure({Error::NotFound,
                        Tr::tr("There is no Kueue queue %1 that you may see from %2. “gpuperch queues” lists them.")
                            .arg(name, wanted.nameSpace)});
    if (found.size() > 1)
        return badInput(Tr::tr("Two queues are called %1. Name one of: localqueue/%1, clusterqueue/%1.").arg(name));
    const Queue queue = found.first();
    const CreatedObject object{queue.kind == Queue::KueueLocal ? u"LocalQueue"_s : u"ClusterQueue"_s, queue.name,
                               queue.nameSpace};
    return forEachName(invocation, {name}, isHeld ? Tr::tr("held") : Tr::tr("released"),
                       [&](const QString &, QObject *owner, const Callback<CreatedObject> &done) {
                           connection.cluster->queueControl()->setHeld(queue, isHeld, owner, giving(object, done));
                       });
}

Result<void> changePriority(Invocation &invocation, const Connection &connection, const QueueView &view,
                            const QString &name, const QString &className)
{
    const JobRef wanted = connection.job(name);
    QList<Waiter> found;
    for (const Queue &queue : view.queues) {
        if (queue.kind == Queue::KueueLocal && queue.nameSpace == wanted.nameSpace)
            found += queue.waiting;
    }
    found.removeIf([&wanted](const Waiter &waiter) {
        return waiter.job.name != wanted.name || !isOfKind(wanted, waiter.job.kind);
    });
    if (found.isEmpty())
        return failure(
            {Error::NotFound,
             Tr::tr(
                 "No job %1 waits in a Kueue queue of %2. A job's priority can be changed only while it waits in one.")
                 .arg(name, wanted.nameSpace)});
    if (found.size() > 1)
        return badInput(Tr::tr("Several waiting jobs are called %1. Name one as KIND/%1.").arg(name));
    const Waiter waiter = found.first();
    if (!waiter.mayChangePriority)
        return failure({Error::Refused, waiter.whyPriorityIsFixed});

    QStringList classes;
    for (const Priority &priority : view.priorities) {
        if (priority.isOfQueues)
            classes.append(priority.name);
    }
    if (!classes.contains(className))
        return badInput(Tr::tr("Kueue has no priority %1. Use one of: %2.").arg(className, classes.join(u", ")));
    return forEachName(invocation, {name}, Tr::tr("given the priority %1").arg(className),
                       [&](const QString &, QObject *owner, const Callback<CreatedObject> &done) {
                           connection.cluster->queueControl()->setPriority(
                               waiter, {.name = className, .isOfQueues = true}, owner,
                               giving({waiter.job.kind, waiter.job.name, waiter.job.nameSpace}, done));
                       });
}

Result<void> runQueues(Invocation &invocation)
{
    const QStringList words = invocation.arguments();
    const bool changesHold = words.size() == 2 && (words[0] == u"hold" || words[0] == u"release");
    if (!words.isEmpty() && !changesHold && (words.size() != 3 || words[0] != u"priority"))
        return badInput(Tr::tr("Use: gpuperch queues [hold NAME | release NAME | priority JOB CLASS]"));
    return invocation.connect().and_then([&](const Connection &connection) -> Result<void> {
        if (!connection.cluster->queues() || !connection.cluster->capacity())
            return failure({Error::Refused, Tr::tr("This kind of cluster does not tell of its queues.")});
        if (words.isEmpty())
            return listQueues(invocation, connection);
        if (!connection.cluster->queueControl())
            return invocation.refusal();
        return loadQueues(invocation, connection).and_then([&](const QueueView &view) {
            return changesHold ? holdQueue(invocation, connection, view, words[1], words[0] == u"hold")
                               : changePriority(invocation, connection, view, words[1], words[2]);
        });
    });
}

} // namespace

Command queuesCommand()
{
    return {u"queues"_s,
            u"[hold NAME | release NAME | priority JOB CLASS]"_s,
            Tr::tr("Show quotas, queues and who waits. With Kueue, hold a queue or change a waiting job's priority."),
            {},
            runQueues};
}

} // namespace gpuperch::cli
