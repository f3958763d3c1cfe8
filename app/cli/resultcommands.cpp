#include "app/cli/command.h"
#include "app/cli/pointprinter.h"
#include "app/cli/runfolders.h"
#include "app/cli/runloading.h"
#include "base/duration.h"
#include "models/results/comparison.h"

namespace gpuperch::cli {

namespace {

constexpr qsizetype metricsInTable = 4;
constexpr int digitsInTable = 5;

QCommandLineOption csvOption()
{
    return {u"csv"_s, Tr::tr("Print CSV, for a spreadsheet.")};
}

Result<bool> wantsCsv(const Invocation &invocation)
{
    if (invocation.parser.isSet(csvOption()) && invocation.format != Format::Table)
        return badInput(Tr::tr("Give --csv or --output, but not both."));
    return invocation.parser.isSet(csvOption());
}

Error noSuchTag(const QString &option, const QString &tag, QStringList known)
{
    known.removeDuplicates();
    return {
        Error::NotFound,
        known.isEmpty()
            ? Tr::tr("%1: there is no scalar “%2”, nor any other yet.").arg(option, tag)
            : Tr::tr("%1: there is no scalar “%2”. There are: %3.").arg(option, tag, oneLine(known.join(u", "), 600))};
}

Json resultJson(const Run &run)
{
    Json object = runJson(run);
    object["diverged"] = run.hasDiverged();
    object["params"] = object["metrics"] = Json::object();
    for (const auto [name, value] : run.params.asKeyValueRange())
        object["params"][jsonKey(name)] = value;
    for (const auto [name, it] : run.metrics.asKeyValueRange())
        object["metrics"][jsonKey(name)] = {
            {"last", scalarJson(it.last)}, {"min", scalarJson(it.min)}, {"max", scalarJson(it.max)}, {"step", it.step}};
    return object;
}

QString stateCell(const Run &run)
{
    return run.stateName() + (run.hasDiverged() ? " (NaN)"_L1 : ""_L1);
}

void printResultsTable(const QList<Run> &runs, const QStringList &metrics)
{
    const QStringList params = differingParams(runs);
    QList<QStringList> rows{QStringList{u"NAME"_s, u"STATE"_s} + params + metrics
                            + u"TIME GPU-HOURS CODE"_s.split(u' ')};
    for (const Run &run : runs) {
        const bool isNamesake = std::ranges::count(runs, run.name(), &Run::name) > 1;
        QStringList &row =
            rows.emplace_back(QStringList{isNamesake && !run.job ? run.id() : run.name(), stateCell(run)});
        for (const QString &param : params)
            row.append(orDash(oneLine(run.params.value(param), 40)));
        for (const QString &metric : metrics)
            row.append(
                orDash(run.metric(metric) ? scalarValueText(run.metric(metric)->last, digitsInTable) : QString()));
        row << durationText(std::chrono::seconds(run.times.seconds)).remove(u' ')
            << QString::number(run.times.gpuHours, 'f', 2) << orDash(run.record.code.left(8));
    }
    printTable(rows);
}

Result<void> printResults(const Invocation &invocation, Results results, bool isCsv)
{
    QList<Run> &runs = results.runs;
    const QStringList names = metricNamesOf(runs);
    QStringList shown = invocation.parser.values(u"tag"_s);
    const QString order = invocation.parser.value(u"sort"_s);
    for (const QString &tag : order.isEmpty() ? shown : shown + QStringList{order}) {
        // Runs that have not written anything yet say nothing against the tag.
        if (!names.isEmpty() && std::ranges::none_of(runs, [&tag](const Run &run) { return run.metric(tag); }))
            return reportTroubles(results).and_then([&]() -> Result<void> {
                return failure(noSuchTag(tag == order ? u"--sort"_s : u"--tag"_s, tag, names));
            });
    }
    shown = !shown.isEmpty() ? shown : isCsv ? names : mainMetrics(names, metricsInTable);
    if (!order.isEmpty()) {
        sortByMetric(runs, order);
        shown.prepend(order);
        shown.removeDuplicates();
    }
    JsonArray array;
    std::ranges::transform(runs, std::back_inserter(array), resultJson);
    if (isCsv)
        printRaw(resultsCsv(runs, shown));
    else if (invocation.format != Format::Table)
        printData(invocation.format, array);
    else if (runs.isEmpty())
        note(Tr::tr("No results yet. They come from runs, and from any job that has a logs directory."));
    else
        printResultsTable(runs, shown);
    return reportTroubles(results);
}

Result<void> runResults(Invocation &invocation)
{
    return wantsCsv(invocation).and_then([&](bool isCsv) {
        return invocation.connect()
            .and_then([&](const Connection &connection) {
                return loadResults(invocation, connection, {.names = invocation.arguments()});
            })
            .and_then([&](const Results &results) { return printResults(invocation, results, isCsv); });
    });
}

void printSummaries(const Run &run)
{
    QList<QStringList> rows{u"SCALAR LAST MIN MAX STEP"_s.split(u' ')};
    for (const auto [name, it] : run.metrics.asKeyValueRange())
        rows.append({name, scalarValueText(it.last, digitsInTable), scalarValueText(it.min, digitsInTable),
                     scalarValueText(it.max, digitsInTable), QString::number(it.step)});
    run.metrics.isEmpty() ? note(Tr::tr("No scalars yet in %1.").arg(run.curves->folder)) : printTable(rows);
}

Result<void> printMetrics(const Invocation &invocation, const Run &run, bool isCsv)
{
    if (!run.curves)
        return failure({Error::Refused,
                        run.trouble.isEmpty()
                            ? Tr::tr("%1 has no logs directory. Give it one with: gpuperch tensorboard %1 --logdir DIR")
                                  .arg(run.name())
                            : run.trouble});
    const QStringList tags = invocation.parser.values(u"tag"_s);
    if (invocation.format == Format::Table && !isCsv && tags.isEmpty()) {
        printSummaries(run);
        return reportTroubles({{run}});
    }
    CurveCache cache;
    QList<ScalarKey> keys = cache.keysOf(run.curves->key);
    const auto isCalled = [](const QString &tag, const ScalarKey &key) {
        return tag == key.tag || tag == key.run + u'/' + key.tag;
    };
    for (const QString &tag : tags) {
        if (!keys.isEmpty() && std::ranges::none_of(keys, std::bind_front(isCalled, tag)))
            return failure(noSuchTag(u"--tag"_s, tag, run.metrics.keys()));
    }
    PointPrinter printer(invocation.format, isCsv);
    for (const ScalarKey &key : std::as_const(keys)) {
        if (tags.isEmpty() || std::ranges::any_of(tags, [&](const QString &tag) { return isCalled(tag, key); }))
            printer.print(key, cache.pointsOf(run.curves->key, key, run.window));
    }
    printer.finish();
    return cache.status().and_then([&run] { return reportTroubles({{run}}); });
}

Result<void> runMetrics(Invocation &invocation)
{
    return wantsCsv(invocation).and_then([&](bool isCsv) {
        return invocation.withJob([&](const Connection &connection, const JobRef &) {
            return loadRun(invocation, connection, *invocation.jobName(), true).and_then([&](const Run &run) {
                return printMetrics(invocation, run, isCsv);
            });
        });
    });
}

} // namespace

Command resultsCommand()
{
    return {u"results"_s,
            u"[NAME|sweep/NAME ...]"_s,
            Tr::tr("Compare runs: the parameters that differ, and their scalars' last values."),
            {{u"sort"_s, Tr::tr("Sort by this scalar's last value, the lowest first."), u"TAG"_s},
             {u"tag"_s, Tr::tr("Show this scalar in the table. Repeats."), u"TAG"_s},
             csvOption()},
            runResults};
}

Command metricsCommand()
{
    return {u"metrics"_s,
            u"NAME [--tag TAG]"_s,
            Tr::tr("Print the scalars in a job's event files."),
            {{u"tag"_s, Tr::tr("Only this scalar. Repeats."), u"TAG"_s}, csvOption()},
            runMetrics};
}

} // namespace gpuperch::cli
