#include "widgets/usage/usagetable.h"

#include "base/duration.h"
#include "widgets/usage/usagefigures.h"

namespace gpuperch {
namespace {

enum UsageColumn {
    FirstKeyColumn,
    SecondKeyColumn,
    JobsColumn,
    HoursColumn,
    CostColumn,
    BusyColumn,
    IdleColumn,
    WaitColumn,
    RemarksColumn
};

QString usageKeyTitle(UsageKey key)
{
    return QStringList{Tr::tr("Team"), Tr::tr("Owner"), Tr::tr("Model"), Tr::tr("Day")}.at(static_cast<int>(key));
}

QString usageKeyText(const UsageLine &line, UsageKey key)
{
    const QString text =
        QStringList{line.team, line.owner, line.model, QLocale().toString(line.day, u"ddd d MMM yyyy"_s)}.at(
            static_cast<int>(key));
    return text.isEmpty() ? Tr::tr("unknown") : oneLine(text, 200);
}

QString remarksOn(const UsageLine &line, bool hasPrices)
{
    QStringList remarks;
    if (line.estimatedHours > 0)
        remarks.append(Tr::tr("%1 hours estimated").arg(hoursText(line.estimatedHours)));
    if (line.unknownJobs > 0)
        remarks.append(Tr::tr("up to %1 hours more").arg(hoursText(line.unknownHoursAtMost)));
    if (hasPrices && line.unpricedHours() > 0.005)
        remarks.append(Tr::tr("%1 hours without a price").arg(hoursText(line.unpricedHours())));
    if (line.day.isValid() && line.unobservedHours > 0)
        remarks.append(
            Tr::tr("not observed for %1").arg(durationText(std::chrono::seconds(qRound(line.unobservedHours * 3600)))));
    return remarks.join(u", ");
}

} // namespace

UsageTable::UsageTable()
    : RowTable({{{}, 110, 2},
                {{}, 110, 2},
                {Tr::tr("Jobs"), 70, 1},
                {Tr::tr("GPU-hours"), 96, 1},
                {Tr::tr("Cost"), 100, 1},
                {Tr::tr("Busy hours"), 96, 1, Column::Plain, 2},
                {Tr::tr("Idle hours"), 90, 1},
                {Tr::tr("Median wait"), 104, 1, Column::Plain, 1},
                {Tr::tr("Remarks"), 120, 5, Column::Secondary}})
{
    setAccessibleName(Tr::tr("Usage"));
    setSelectionMode(QTableView::SingleSelection);
}

void UsageTable::present(const UsageReport &report)
{
    QList<UsageLine> lines = report.lines;
    if (!report.keys.contains(UsageKey::Day))
        std::ranges::stable_sort(lines, std::greater(), &UsageLine::gpuHours);
    QList<Row> rows;
    for (const UsageLine &line : std::as_const(lines)) {
        const auto known = [](bool isKnown, const QString &text) { return isKnown ? text : u"–"_s; };
        rows.append(
            {QString::number(rows.size()),
             {usageKeyText(line, report.keys.first()), usageKeyText(line, report.keys.last()),
              QLocale().toString(line.jobs), hoursText(line.gpuHours),
              known(line.pricedHours > 0, costText(line.cost, report.currency)),
              known(line.hasReadings(), hoursText(line.busyHours)),
              known(line.hasReadings(), hoursText(line.idleHours)),
              known(line.medianWait.has_value(), durationText(std::chrono::seconds(line.medianWait.value_or(0)))),
              remarksOn(line, report.hasPrices)},
             Tone::Neutral,
             {{FirstKeyColumn, report.keys.first() == UsageKey::Day ? line.day.toJulianDay() : 0},
              {JobsColumn, line.jobs},
              {HoursColumn, line.gpuHours},
              {CostColumn, line.cost},
              {BusyColumn, line.busyHours},
              {IdleColumn, line.idleHours},
              {WaitColumn, line.medianWait.value_or(0)}}});
    }
    setRows(rows);
    model()->setHeaderData(FirstKeyColumn, Qt::Horizontal, usageKeyTitle(report.keys.first()));
    model()->setHeaderData(SecondKeyColumn, Qt::Horizontal, usageKeyTitle(report.keys.last()));
    setColumnShown(SecondKeyColumn, report.keys.size() > 1);
    setColumnShown(CostColumn, report.hasPrices);
    setColumnShown(BusyColumn, report.total.hasReadings());
    setColumnShown(IdleColumn, report.total.hasReadings());
    setColumnShown(RemarksColumn,
                   std::ranges::any_of(rows, [](const Row &row) { return !row.cells.last().isEmpty(); }));
}

} // namespace gpuperch
