#include "models/results/comparison.h"

#include "base/csv.h"
#include "base/text.h"

#include <QRegularExpression>

#include <cmath>
#include <set>

namespace gpuperch {

namespace {

template <typename Value>
QStringList keysAmong(const QList<Run> &runs, QMap<QString, Value> Run::*map)
{
    std::set<QString> keys;
    for (const Run &run : runs)
        keys.insert((run.*map).keyBegin(), (run.*map).keyEnd());
    return {keys.begin(), keys.end()};
}

} // namespace

QStringList differingParams(const QList<Run> &runs)
{
    QStringList names;
    std::set<QStringList> columns;
    const auto isVariable = [&runs](const QString &name) {
        return std::ranges::any_of(runs, [&name](const Run &run) { return run.record.variables.contains(name); });
    };
    QStringList all = keysAmong(runs, &Run::params);
    std::ranges::stable_partition(all, isVariable);
    for (const QString &name : std::as_const(all)) {
        QStringList values;
        for (const Run &run : runs)
            values.append(run.params.value(name));
        if (values.count(values.first()) < values.size() && (isVariable(name) || !columns.contains(values)))
            names.append(name);
        if (isVariable(name))
            columns.insert(values);
    }
    return names;
}

QStringList metricNamesOf(const QList<Run> &runs)
{
    return keysAmong(runs, &Run::metrics);
}

QStringList mainMetrics(QStringList names, qsizetype count)
{
    static const QRegularExpression heldOut(uR"((?<![a-z])(val|valid|validation|eval|test|dev)(?![a-z]))"_s,
                                            QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression quality(uR"(acc|f1|auc|iou|map\b|bleu|reward|score|perplexity|error)"_s,
                                            QRegularExpression::CaseInsensitiveOption);
    std::ranges::stable_sort(names, {}, [](const QString &name) {
        const bool isLoss = name.contains("loss"_L1, Qt::CaseInsensitive);
        return std::tuple(!isLoss && !name.contains(quality), !name.contains(heldOut), !isLoss, name.count(u'/'));
    });
    return names.mid(0, count);
}

void sortByMetric(QList<Run> &runs, const QString &name)
{
    std::ranges::stable_sort(runs, {}, [&name](const Run &run) {
        const ScalarSummary *summary = run.metric(name);
        return !summary                    ? std::pair(2, 0.0)
               : std::isnan(summary->last) ? std::pair(1, 0.0)
                                           : std::pair(0, summary->last);
    });
}

QString scalarValueText(double value, int digits)
{
    if (std::isfinite(value))
        return QString::number(value, 'g', digits);
    return std::isnan(value) ? u"NaN"_s : value > 0 ? u"Infinity"_s : u"-Infinity"_s;
}

QByteArray resultsCsv(const QList<Run> &runs, const QStringList &metrics)
{
    const QStringList params = keysAmong(runs, &Run::params);
    QStringList headings = u"name namespace state code stamp diverged seconds gpu_hours"_s.split(u' ');
    std::ranges::transform(params, std::back_inserter(headings), csvCell);
    for (const QString &metric : metrics) {
        for (const auto figure : {" last"_L1, " min"_L1, " max"_L1, " step"_L1})
            headings.append(csvCell(metric + figure));
    }
    QByteArray csv = csvByteOrderMark.toByteArray() + csvLine(headings);
    for (const Run &run : runs) {
        QStringList cells{csvCell(run.name()),
                          csvCell(run.record.nameSpace),
                          run.stateName(),
                          csvCell(run.record.code),
                          run.stamp(),
                          run.hasDiverged() ? u"true"_s : u"false"_s,
                          QString::number(run.times.seconds),
                          QString::number(run.times.gpuHours, 'f', 3)};
        for (const QString &param : params)
            cells.append(csvCell(run.params.value(param)));
        for (const QString &metric : metrics) {
            const ScalarSummary *summary = run.metric(metric);
            cells += summary ? QStringList{scalarValueText(summary->last), scalarValueText(summary->min),
                                           scalarValueText(summary->max), QString::number(summary->step)}
                             : QStringList(4);
        }
        csv += csvLine(cells);
    }
    return csv;
}

} // namespace gpuperch
