#include "widgets/queues/queuerows.h"

#include "base/duration.h"

namespace gpuperch {

namespace {

constexpr int waitedColumn = 7;

QString numberOrUnknown(const std::optional<qint64> &number)
{
    return number ? QString::number(*number) : Tr::tr("unknown");
}

// In GPUs where they are known, as on the GPU page.
QString waitingTextOf(const Queue &queue, const QueueQuota &allowance)
{
    if (allowance.waiting && (*allowance.waiting > 0 || queue.pending == 0))
        return *allowance.waiting == 0 ? u"0"_s : gpuCountText(static_cast<double>(*allowance.waiting) / 1000);
    if (queue.pending > 0)
        return queue.pending == 1 ? Tr::tr("1 job") : Tr::tr("%1 jobs").arg(*queue.pending);
    return numberOrUnknown(queue.pending);
}

// The reserved part counts against the quota too, so without it a queue would be full for no visible reason.
QString useTextOf(const QueueQuota &allowance)
{
    return allowance.reserved() > 0 ? Tr::tr("%1, %2 more reserved").arg(allowance.text()).arg(allowance.reserved())
                                    : allowance.text();
}

QString detailsOf(const QueueLine &line)
{
    const Queue &queue = line.queue;
    QStringList parts;
    if (!queue.note.isEmpty())
        parts.append(queue.note);
    if (line.allowance && line.allowance->reserved() > 0)
        parts.append(line.allowance->reservedText());
    if (!queue.parent.isEmpty())
        parts.append((queue.kind == Queue::KueueCluster ? Tr::tr("cohort %1") : Tr::tr("in %1")).arg(queue.parent));
    if (line.allowance && !line.allowance->flavor.isEmpty())
        parts.append(Tr::tr("flavor %1").arg(line.allowance->flavor));
    for (const QueueQuota &other : queue.allowances) {
        if (!isAcceleratorResource(other.resource) && other != line.allowance && other.limit != 0)
            parts.append(other.text());
    }
    return oneLine(parts.join(u" · "));
}

} // namespace

QList<RowTable::Column> queueColumns()
{
    using Column = RowTable::Column;
    return {{Tr::tr("Name"), 140, 1},
            {Tr::tr("Kind"), 120, 0, Column::Secondary, 3},
            {Tr::tr("Quota"), 90, 1, Column::Plain, 4},
            {Tr::tr("In use"), 110},
            {Tr::tr("Admitted"), 85, 0, Column::Plain, 1},
            {Tr::tr("Waiting"), 90},
            {Tr::tr("State"), 80, 0, Column::Pill},
            {Tr::tr("Details"), 120, 3, Column::Secondary, 2}};
}

QList<QueueLine> linesOf(const QueueView &view)
{
    QList<QueueLine> lines;
    for (const Queue &queue : view.queues) {
        if (queue.allowances.isEmpty() && queue.kind != Queue::Scheduler)
            lines.append({queue, std::nullopt});
        for (const QueueQuota &allowance : queue.allowances) {
            if (isAcceleratorResource(allowance.resource) || &allowance == &queue.allowances.first())
                lines.append({queue, allowance});
        }
    }
    return lines;
}

RowTable::Row queueRow(const QueueLine &line)
{
    const Queue &queue = line.queue;
    const QueueQuota allowance = line.allowance.value_or(QueueQuota());
    const bool isFull = allowance.limit && allowance.used >= *allowance.limit && !allowance.mayBorrow;
    QString state = isFull ? Tr::tr("Full") : Tr::tr("Open");
    Tone tone = isFull ? Tone::Waiting : Tone::Good;
    if (queue.isHeld) {
        state = Tr::tr("Held");
        tone = Tone::Bad;
    } else if (!queue.note.isEmpty()) {
        state = Tr::tr("Note");
        tone = Tone::Neutral;
    } else if (!isFull && queue.kind == Queue::Quota && allowance.limit && isAcceleratorResource(allowance.resource)
               && !queue.waiting.isEmpty()) {
        // It is not open to the jobs that need more than that.
        state = Tr::tr("%1 left").arg(static_cast<double>(*allowance.limit - allowance.used) / 1000);
        tone = Tone::Waiting;
    }
    return {QStringList{queue.kindName(), queue.title(), allowance.resource, allowance.flavor}.join(u' '),
            {queue.title(),
             queue.kindTitle(),
             {},
             line.allowance ? useTextOf(allowance) : QString(),
             queue.isOfKueue() || queue.admitted ? numberOrUnknown(queue.admitted) : QString(),
             waitingTextOf(queue, allowance),
             state,
             detailsOf(line)},
            tone};
}

QList<RowTable::Column> waiterColumns()
{
    using Column = RowTable::Column;
    return {{Tr::tr("Job"), 140, 2, Column::Qualified},     {Tr::tr("State"), 80, 0, Column::Pill},
            {Tr::tr("Stage"), 145, 0, Column::Plain, 4},    {Tr::tr("Queue"), 80, 1, Column::Plain, 3},
            {Tr::tr("Place"), 64, 0, Column::Plain, 2},     {Tr::tr("GPUs"), 58},
            {Tr::tr("Priority"), 80, 0, Column::Plain, 1},  {Tr::tr("Waited"), 80, 0, Column::Secondary},
            {Tr::tr("Outlook"), 140, 12, Column::Secondary}};
}

RowTable::Row waiterRow(const Queue &queue, const Waiter &waiter, JobState state,
                        const std::optional<StartEstimate> &estimate)
{
    const bool isOrdered = queue.kind != Queue::Quota && !queue.isHeld;
    const QString place = waiter.position ? ordinalText(*waiter.position) : isOrdered ? Tr::tr("unknown") : QString();
    const QString priority =
        waiter.priorityName.isEmpty() && waiter.priority != 0 ? QString::number(waiter.priority) : waiter.priorityName;
    return {waiter.id,
            {waiter.title(), nameOf(state), queue.stageOf(waiter), queue.name, place,
             waiter.gpus > 0 ? QString::number(waiter.gpus) : QString(), priority, ageText(waiter.since),
             oneLine(estimate ? Tr::tr("May start %1. %2 %3").arg(estimate->text(), waiter.message, estimate->basis)
                              : waiter.message)},
            Tone::Waiting,
            {{waitedColumn, -waiter.since}}};
}

QString capacityText(const QList<PoolAccount> &resources)
{
    QStringList lines;
    for (const auto &[unit, model, tally] : resources) {
        QString line = Tr::tr("%1: %2 in all, %3 in use, %4 free")
                           .arg(unit.title(), numberOrUnknown(tally.total), numberOrUnknown(tally.used),
                                numberOrUnknown(tally.free));
        if (tally.largestFree && tally.largestFree < tally.free)
            line += Tr::tr(" (at most %1 on one node)").arg(*tally.largestFree);
        if (tally.unavailable > 0)
            line += Tr::tr(", %1 unavailable").arg(*tally.unavailable);
        lines.append(line);
    }
    return firstLinesOf(lines, 4);
}

} // namespace gpuperch
