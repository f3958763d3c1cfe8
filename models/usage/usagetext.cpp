#include "models/usage/usagetext.h"

#include "base/csv.h"
#include "base/duration.h"
#include "models/usage/periods.h"

namespace gpuperch {
namespace {

constexpr std::array usageKeyNames{"team"_L1, "owner"_L1, "model"_L1, "day"_L1};

struct UsageFigure
{
    const char *field;
    const char *column;
    int decimals;
    std::optional<double> value;
};

// New figures go at the end, since spreadsheets read the columns by their places.
QList<UsageFigure> usageFiguresOf(const UsageLine &line)
{
    const auto known = [](bool isKnown, double value) { return isKnown ? std::optional(value) : std::nullopt; };
    return {{"jobs", "jobs", 0, line.jobs},
            {"gpuHours", "gpu_hours", 2, line.gpuHours},
            {"estimatedHours", "of_which_estimated", 2, line.estimatedHours},
            {"unknownJobs", "jobs_with_unknown_hours", 0, line.unknownJobs},
            {"unknownHoursAtMost", "unknown_hours_at_most", 2, line.unknownHoursAtMost},
            {"busyHours", "busy_hours", 2, known(line.hasReadings(), line.busyHours)},
            {"idleHours", "idle_hours", 2, known(line.hasReadings(), line.idleHours)},
            {"unmeasuredHours", "unmeasured_hours", 2, line.unmeasuredHours()},
            {"medianWaitSeconds", "median_wait_seconds", 0, line.medianWait},
            {"longestWaitSeconds", "longest_wait_seconds", 0, line.longestWait},
            {"unobservedHours", "unobserved_hours", 2, line.unobservedHours},
            {"unpricedHours", "unpriced_hours", 2, line.unpricedHours()},
            {"cost", "cost", 2, known(line.pricedHours > 0, line.cost)}};
}

} // namespace

QString nameOf(UsageKey key)
{
    return usageKeyNames.at(static_cast<size_t>(key));
}

Result<QList<UsageKey>> parseUsageKeys(const QString &text)
{
    QList<UsageKey> keys;
    for (const QString &word : text.toLower().split(u',')) {
        const auto *name = std::ranges::find_if(usageKeyNames, [&word](auto each) { return word.trimmed() == each; });
        if (name == usageKeyNames.end())
            return badInput(Tr::tr("Hours cannot be grouped by “%1”. Use team, owner, model or day, or several with "
                                   "commas between them.")
                                .arg(oneLine(word, 64)));
        if (const auto key = static_cast<UsageKey>(name - usageKeyNames.begin()); !keys.contains(key))
            keys.append(key);
    }
    return keys;
}

QStringList keyValuesOf(const UsageLine &line, const QList<UsageKey> &keys)
{
    const QStringList all{line.team, line.owner, line.model, line.day.toString(Qt::ISODate)};
    QStringList values;
    for (const UsageKey key : keys)
        values.append(all.at(static_cast<qsizetype>(key)));
    return values;
}

Json usageJson(const UsageReport &report, const UsageLine &line)
{
    Json object{{"currency", report.currency}};
    for (const UsageKey key : report.keys)
        object[jsonKey(nameOf(key))] = keyValuesOf(line, {key}).first();
    for (const UsageFigure &figure : usageFiguresOf(line))
        object[figure.field] = figure.value ? Json(*figure.value) : Json();
    return object;
}

QByteArray usageCsv(const QList<UsageKey> &keys, const QList<UsageReport> &reports, const QStringList &contexts)
{
    QStringList header = contexts.isEmpty() ? QStringList() : QStringList{u"context"_s};
    for (const UsageKey key : keys)
        header.append(nameOf(key));
    for (const UsageFigure &figure : usageFiguresOf({}))
        header.append(QLatin1StringView(figure.column));
    QByteArray csv = csvByteOrderMark.toByteArray() + csvLine(header << u"currency"_s);
    for (qsizetype index = 0; index < reports.size(); ++index) {
        for (const UsageLine &line : reports[index].lines) {
            QStringList cells;
            std::ranges::transform(contexts.mid(index, 1) + keyValuesOf(line, keys), std::back_inserter(cells),
                                   csvCell);
            for (const UsageFigure &figure : usageFiguresOf(line))
                cells.append(figure.value ? QString::number(*figure.value, 'f', figure.decimals) : QString());
            csv += csvLine(cells << csvCell(reports[index].currency));
        }
    }
    return csv;
}

QString unobservedText(const UsageReport &report)
{
    constexpr qsizetype mostNamed = 3;
    if (report.unobserved.isEmpty())
        return {};
    const QString consequence = Tr::tr("Jobs that ran then and have since been deleted are missing.");
    if (report.unobserved.first() == report.period)
        return Tr::tr("There is no record of this period. %1").arg(consequence);
    if (const Period &gap = report.unobserved.first(); report.unobserved.size() == 1 && gap.from == report.period.from)
        return Tr::tr("The record begins on %1. Jobs that were deleted before then are missing.")
            .arg(QLocale().toString(QDateTime::fromSecsSinceEpoch(gap.to), u"d MMM yyyy HH:mm"_s));
    QList<Period> longest = report.unobserved;
    std::ranges::stable_sort(longest, std::greater(), &Period::seconds);
    longest = longest.mid(0, mostNamed);
    std::ranges::sort(longest, {}, &Period::from);
    QStringList names;
    std::ranges::transform(longest, std::back_inserter(names), periodText);
    if (report.unobserved.size() > mostNamed)
        names.append(Tr::tr("and %1 more").arg(report.unobserved.size() - mostNamed));
    return Tr::tr("There is no record of %1 of this period: %2. %3")
        .arg(durationText(std::chrono::seconds(secondsIn(report.unobserved, report.period))), names.join(u"; "),
             consequence);
}

QString unpricedText(const UsageReport &report)
{
    constexpr double leastShown = 0.005;
    if (!report.hasPrices || report.total.unpricedHours() < leastShown)
        return {};
    return Tr::tr("The cost leaves out %1 GPU-hours whose GPU model is not known, or has no price. An admin sets "
                  "prices in the site default gpuPrices.")
        .arg(report.total.unpricedHours(), 0, 'f', 2);
}

} // namespace gpuperch
