#include "app/cli/usageoutput.h"

#include "base/csv.h"
#include "base/duration.h"
#include "models/usage/periods.h"
#include "models/usage/usagetext.h"

namespace gpuperch::cli {
namespace {

QStringList usageCells(const UsageReport &report, const UsageLine &line)
{
    const auto figure = [](double value, bool isKnown = true) {
        return isKnown ? QString::number(value, 'f', 2) : u"-"_s;
    };
    return {QString::number(line.jobs),
            figure(line.gpuHours),
            figure(line.estimatedHours),
            line.unknownJobs == 0 ? u"-"_s : Tr::tr("up to %1 more").arg(figure(line.unknownHoursAtMost)),
            figure(line.busyHours, line.hasReadings()),
            figure(line.idleHours, line.hasReadings()),
            line.medianWait ? durationText(std::chrono::seconds(*line.medianWait)) : u"-"_s,
            line.pricedHours > 0 ? (figure(line.cost) + u' ' + report.currency).trimmed() : u"-"_s};
}

void printUsageLines(Format format, const QList<UsageKey> &keys, const QList<UsageReport> &reports,
                     const QStringList &contexts)
{
    QList<QStringList> rows{contexts.isEmpty() ? QStringList() : QStringList{u"CONTEXT"_s}};
    for (const UsageKey key : keys)
        rows.first().append(nameOf(key).toUpper());
    rows.first() += u"JOBS GPU-HOURS OF-WHICH-ESTIMATED UNKNOWN BUSY IDLE MEDIAN-WAIT COST"_s.split(u' ');
    JsonArray array;
    for (qsizetype index = 0; index < reports.size(); ++index) {
        const UsageReport &report = reports[index];
        for (const UsageLine &line : report.lines) {
            setMember(array.emplace_back(usageJson(report, line)), "context",
                      onlyIf(!contexts.isEmpty(), contexts.value(index)));
            QStringList names = contexts.mid(index, 1);
            std::ranges::transform(keyValuesOf(line, keys), std::back_inserter(names), orDash);
            rows.append(names + usageCells(report, line));
        }
        // No namespace or owner has brackets in its name.
        if (report.lines.size() > 1)
            rows.append(contexts.mid(index, 1) + QStringList{Tr::tr("(total)")} + QStringList(keys.size() - 1)
                        + usageCells(report, report.total));
    }
    format == Format::Table ? printTable(rows) : printData(format, array);
}

void printUsageGaps(const Invocation &invocation, const QList<UsageReport> &reports, const QStringList &contexts)
{
    const QStringList header = (contexts.isEmpty() ? u"from to hours"_s : u"context from to hours"_s).split(u' ');
    QByteArray csv = csvByteOrderMark.toByteArray() + csvLine(header);
    QList<QStringList> rows{(contexts.isEmpty() ? u"PERIOD LENGTH"_s : u"CONTEXT PERIOD LENGTH"_s).split(u' ')};
    JsonArray array;
    for (qsizetype index = 0; index < reports.size(); ++index) {
        for (const Period &gap : reports[index].unobserved) {
            const double hours = static_cast<double>(gap.seconds()) / 3600;
            Json object{{"from", timeValue(gap.from)}, {"to", timeValue(gap.to)}, {"hours", hours}};
            setMember(object, "context", onlyIf(!contexts.isEmpty(), contexts.value(index)));
            const QStringList cells{textAt(object, "from"), textAt(object, "to"), QString::number(hours, 'f', 2)};
            csv += csvLine(contexts.isEmpty() ? cells : QStringList{csvCell(contexts[index])} + cells);
            rows.append(contexts.mid(index, 1) << periodText(gap) << durationText(std::chrono::seconds(gap.seconds())));
            array.push_back(std::move(object));
        }
    }
    if (invocation.parser.isSet(u"csv"_s))
        printRaw(csv);
    else
        invocation.format == Format::Table ? printTable(rows) : printData(invocation.format, array);
}

} // namespace

void printUsage(Invocation &invocation, const QList<UsageKey> &keys, const QList<UsageReport> &reports,
                const QStringList &contexts)
{
    const bool listsGaps = invocation.parser.isSet(u"gaps"_s);
    if (listsGaps)
        printUsageGaps(invocation, reports, contexts);
    else if (invocation.parser.isSet(u"csv"_s))
        printRaw(usageCsv(keys, reports, contexts));
    else
        printUsageLines(invocation.format, keys, reports, contexts);

    for (qsizetype index = 0; index < reports.size(); ++index) {
        const UsageReport &usage = reports[index];
        const QString prefix = contexts.isEmpty() ? QString() : contexts[index] + ": "_L1;
        for (const QString &sentence : usage.notes)
            note(prefix + sentence);
        if (!listsGaps && !usage.unobserved.isEmpty())
            note(prefix + unobservedText(usage) + u' ' + Tr::tr("“gpuperch monitor” keeps a record while it runs."));
        if (const QString unpriced = unpricedText(usage); !listsGaps && !unpriced.isEmpty())
            warn(prefix + unpriced);
        for (Error fault : usage.faults) {
            fault.message.prepend(prefix);
            report(fault);
            invocation.exitStatus = std::max(invocation.exitStatus, 1);
        }
    }
}

} // namespace gpuperch::cli
