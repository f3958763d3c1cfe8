#include "models/rules/utilisation/gpucells.h"

#include "base/duration.h"
#include "models/rules/capacity/xid.h"
#include "models/rules/utilisation/readingtext.h"

#include <algorithm>

namespace gpuperch {
namespace {

constexpr qint64 mostCells = 512;
constexpr double busyUse = 30;

GpuCell::State stateOfHeld(const GpuReading &gpu, const Unit &unit, std::chrono::seconds idleAfter)
{
    if (!gpu.use || isWholeCardFigure(gpu, unit))
        return GpuCell::InUse;
    if (isIdle(gpu, unit, idleAfter))
        return GpuCell::Idle;
    return *gpu.use < busyUse ? GpuCell::Light : GpuCell::Busy;
}

// A faulty GPU that no visible job holds takes the place of any cell that has no readings of its own.
void markFaulty(QList<GpuCell> &cells, const QList<GpuReading> &gpus)
{
    for (const GpuReading &gpu : gpus) {
        if (!gpu.hasRemapFailure.value_or(false) && meaningOfXid(gpu.lastXid.value_or(0)).cause != XidMeaning::Hardware)
            continue;
        const auto isOwn = [&gpu](const GpuCell &cell) {
            return cell.reading && cell.reading->deviceKey() == gpu.deviceKey();
        };
        const auto rankOf = [&isOwn](const GpuCell &cell) {
            return std::tuple(isOwn(cell), !cell.isFaulty && !cell.holding, cell.state == GpuCell::Unavailable,
                              cell.state == GpuCell::Free);
        };
        const auto cell = std::ranges::max_element(cells, {}, rankOf);
        if (cell != cells.end() && (isOwn(*cell) || !cell->holding))
            cell->isFaulty = true;
    }
}

} // namespace

int cellCountOf(const NodeAccount &node)
{
    qint64 held = 0;
    for (const GpuAllocation &holding : node.holdings)
        held += std::clamp<qint64>(holding.count, 0, mostCells);
    // One unknown cell stands for however many there may be.
    return static_cast<int>(std::min(std::max(held, node.tally.total.value_or(held + 1)), mostCells));
}

QList<GpuCell> cellsOf(const NodeAccount &node, const ReadingIndex &readings, std::chrono::seconds idleAfter)
{
    const qsizetype count = cellCountOf(node);
    QList<GpuCell> cells;
    const auto add = [&cells, count](qint64 more, const GpuCell &cell) {
        cells.insert(cells.size(), std::clamp<qint64>(more, 0, count - cells.size()), cell);
    };
    for (const GpuAllocation &holding : node.holdings) {
        const QList<GpuReading> gpus = readings.of(node, holding);
        for (const GpuReading &gpu : gpus)
            add(1, {stateOfHeld(gpu, node.unit, idleAfter), holding, gpu});
        add(holding.count - gpus.size(), {GpuCell::InUse, holding});
    }
    add(node.tally.used.value_or(0) - cells.size(), {GpuCell::InUse});
    add(node.tally.free.value_or(0), {GpuCell::Free});
    const qint64 unavailable = node.tally.unavailable.value_or(node.unhealthy);
    add(count - cells.size() - unavailable, {GpuCell::Unknown});
    add(unavailable, {GpuCell::Unavailable});
    if (node.unit.kind == Unit::Whole)
        markFaulty(cells, readings.on(node.node));
    return cells;
}

QString titleOf(GpuCell::State state)
{
    switch (state) {
    case GpuCell::InUse:
        return Tr::tr("in use");
    case GpuCell::Busy:
        return Tr::tr("busy");
    case GpuCell::Light:
        return Tr::tr("lightly used");
    case GpuCell::Idle:
        return Tr::tr("held but idle");
    case GpuCell::Free:
        return Tr::tr("free");
    case GpuCell::Unavailable:
        return Tr::tr("unavailable");
    case GpuCell::Unknown:
        return Tr::tr("unknown");
    }
    Q_UNREACHABLE();
}

QString descriptionOf(const GpuCell &cell, const NodeAccount &node)
{
    if (!cell.holding)
        return Tr::tr("%1: %2").arg(node.node, titleOf(cell.state));
    const GpuAllocation &holding = *cell.holding;
    QStringList lines{holding.job ? Tr::tr("%1 in %2").arg(holding.job->name, holding.nameSpace)
                                  : Tr::tr("Pod %1 in %2").arg(holding.pod, holding.nameSpace)};
    if (holding.job && !holding.job->owner.isEmpty())
        lines.append(Tr::tr("Owner: %1").arg(oneLine(holding.job->owner, 100)));
    if (!cell.reading)
        return lines.join(u'\n');
    lines.append(readingText(*cell.reading));
    if (isWholeCardFigure(*cell.reading, node.unit))
        lines.append(Tr::tr("These figures are the whole card's, which is shared."));
    if (cell.state == GpuCell::Idle)
        lines.append(Tr::tr("Idle for %1").arg(durationText(std::chrono::seconds(cell.reading->idleSeconds))));
    return lines.join(u'\n');
}

QString nodeRemarksOf(const NodeAccount &node, const QString &fault)
{
    QStringList remarks{fault, node.condition};
    if (node.unhealthy > 0 && fault.isEmpty())
        remarks.append(Tr::tr("%1 unhealthy").arg(node.unhealthy));
    if (node.isReserved)
        remarks.append(Tr::tr("reserved"));
    remarks.removeAll(QString());
    // A node that is not ready has that as its fault and as its condition.
    if (fault.compare(node.condition, Qt::CaseInsensitive) == 0)
        remarks.removeAll(node.condition);
    return remarks.join(u" · "_s);
}

} // namespace gpuperch
