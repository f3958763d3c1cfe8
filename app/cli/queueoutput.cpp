#include "app/cli/queueoutput.h"

#include "base/duration.h"
#include "base/json.h"
#include "base/quantity.h"
#include "models/rules/capacity/waiters.h"

namespace gpuperch::cli {

namespace {

Json queueNumber(const std::optional<qint64> &number)
{
    return number ? Json(*number) : Json();
}

Json queueText(const QString &text)
{
    return text.isEmpty() ? Json() : text;
}

QString queueCell(const std::optional<qint64> &number)
{
    return number ? QString::number(*number) : Tr::tr("unknown");
}

Json allowanceData(const QueueQuota &allowance)
{
    return {{u"resource"_s, allowance.resource},
            {u"flavor"_s, queueText(allowance.flavor)},
            {u"used"_s, Quantity{allowance.used}.toDouble()},
            {u"onNodes"_s, allowance.onNodes ? Quantity{*allowance.onNodes}.toDouble() : Json()},
            {u"waiting"_s, allowance.waiting ? Quantity{*allowance.waiting}.toDouble() : Json()},
            {u"limit"_s, allowance.limit ? Quantity{*allowance.limit}.toDouble() : Json()},
            {u"borrowed"_s, Quantity{allowance.borrowed}.toDouble()}};
}

Json waiterData(const Queue &queue, const Waiter &waiter)
{
    const bool isRanked = queue.kind != Queue::Quota;
    return {{u"name"_s, waiter.job.name},
            {u"namespace"_s, waiter.job.nameSpace},
            {u"kind"_s, waiter.job.kind},
            {u"position"_s, queueNumber(waiter.position)},
            {u"gpus"_s, waiter.gpus},
            {u"priority"_s, isRanked ? waiter.priority : Json()},
            {u"priorityClass"_s, queueText(waiter.priorityName)},
            {u"since"_s, timeValue(waiter.since)},
            {u"admitted"_s, waiter.isAdmitted},
            {u"message"_s, waiter.message}};
}

Json queueData(const Queue &queue)
{
    JsonArray allowances;
    std::ranges::transform(queue.allowances, std::back_inserter(allowances), allowanceData);
    JsonArray waiting;
    for (const Waiter &waiter : queue.waiting)
        waiting.push_back(waiterData(queue, waiter));
    return {{u"kind"_s, queue.kindName()},
            {u"name"_s, queueText(queue.name)},
            {u"namespace"_s, queueText(queue.nameSpace)},
            {u"parent"_s, queueText(queue.parent)},
            {u"held"_s, queue.isHeld},
            {u"admitted"_s, queueNumber(queue.admitted)},
            {u"pending"_s, queueNumber(queue.pending)},
            {u"note"_s, queueText(queue.note)},
            {u"allowances"_s, allowances},
            {u"waiting"_s, waiting}};
}

Json queueViewData(const QueueView &view)
{
    JsonArray queues;
    std::ranges::transform(view.queues, std::back_inserter(queues), queueData);
    JsonArray priorities;
    for (const auto &[name, value, isOfQueues] : view.priorities)
        priorities.push_back(Json{
            {"name", name}, {"value", value}, {"kind", isOfQueues ? u"WorkloadPriorityClass"_s : u"PriorityClass"_s}});
    return {{u"queues"_s, queues}, {u"priorities"_s, priorities}, {u"caveats"_s, jsonArrayOf(view.caveats)}};
}

void printQueueTable(const QueueView &view)
{
    QList<QStringList> rows{{u"QUEUE"_s, u"KIND"_s, u"PARENT"_s, u"ADMITTED"_s, u"WAITING"_s, u"IN USE"_s}};
    for (const Queue &queue : view.queues) {
        QStringList uses;
        for (const QueueQuota &allowance : queue.allowances) {
            uses.append(allowance.flavor.isEmpty() ? allowance.text()
                                                   : u"%1 (%2)"_s.arg(allowance.text(), allowance.flavor));
            if (allowance.reserved() > 0)
                uses.append(allowance.reservedText());
        }
        if (!queue.note.isEmpty())
            uses.append(queue.note);
        rows.append({queue.isHeld ? Tr::tr("%1 (held)").arg(queue.title()) : queue.title(), queue.kindName(),
                     orDash(queue.parent), queue.isOfKueue() || queue.admitted ? queueCell(queue.admitted) : orDash({}),
                     queueCell(queue.pending), orDash(uses.join(u"; "))});
    }
    printTable(rows);
}

void printWaiterTable(const QueueView &view, const Occupancy &occupancy)
{
    QList<QStringList> rows{
        {u"JOB"_s, u"STAGE"_s, u"QUEUE"_s, u"PLACE"_s, u"GPUS"_s, u"PRIORITY"_s, u"WAITED"_s, u"OUTLOOK"_s}};
    for (const auto &[queue, waiter] : everyoneWaitingIn(view)) {
        const std::optional<StartEstimate> estimate =
            queue->kind == Queue::Scheduler ? occupancy.estimateFor(waiter->job.id) : std::nullopt;
        const bool isOrdered = queue->kind != Queue::Quota && !queue->isHeld;
        rows.append({waiter->title(), queue->stageOf(*waiter), orDash(queue->name),
                     waiter->position || isOrdered ? queueCell(waiter->position) : orDash({}),
                     QString::number(waiter->gpus),
                     orDash(waiter->priorityName.isEmpty() && waiter->priority != 0 ? QString::number(waiter->priority)
                                                                                    : waiter->priorityName),
                     ageText(waiter->since),
                     estimate ? Tr::tr("May start %1. %2").arg(estimate->text(), waiter->message) : waiter->message});
    }
    if (rows.size() == 1)
        return;
    printLine({});
    printTable(rows);
}

} // namespace

void printQueues(Format format, const Occupancy &occupancy)
{
    const QueueView view = occupancy.queuesWithWaiters();
    if (format != Format::Table) {
        printData(format, queueViewData(view));
        return;
    }
    printQueueTable(view);
    printWaiterTable(view, occupancy);
    std::ranges::for_each(view.caveats, note);
}

} // namespace gpuperch::cli
