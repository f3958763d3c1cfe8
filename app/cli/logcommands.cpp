#include "app/cli/command.h"
#include "app/cli/logprinter.h"
#include "app/cli/runloading.h"
#include "base/duration.h"
#include "base/json.h"
#include "base/plainlog.h"
#include "models/domain/names.h"
#include "models/operations/runoutput.h"
#include "models/operations/wholelog.h"
#include "models/storage/history.h"
#include "models/storage/keptlog.h"
#include "models/storage/userdata.h"

#include <QDateTime>
#include <QRegularExpression>
#include <QStringDecoder>

namespace gpuperch::cli {

namespace {

Result<LogQuery> queryFrom(const QCommandLineParser &parser)
{
    LogQuery query{parser.value(u"pod"_s), parser.value(u"container"_s), parser.isSet(u"previous"_s),
                   parser.isSet(u"follow"_s)};
    const QString tail = parser.value(u"tail"_s);
    if (tail != u"-1" && !isCount(tail))
        return badInput(Tr::tr("--tail: “%1” is not a number of lines. Write it like 100.").arg(tail));
    query.tailLines = tail.toInt();
    if (parser.isSet(u"since"_s) && parser.isSet(u"since-time"_s))
        return badInput(Tr::tr("Give --since or --since-time, but not both."));
    if (const QString text = parser.value(u"since"_s); parser.isSet(u"since"_s)) {
        const std::optional<std::chrono::seconds> span = parseDuration(text);
        if (!span)
            return badInput(Tr::tr("--since: “%1” is not a length of time. Write it like 90s or 10m.").arg(text));
        query.since = QDateTime::currentSecsSinceEpoch() - span->count();
    }
    if (const QString text = parser.value(u"since-time"_s); parser.isSet(u"since-time"_s)) {
        const QDateTime time = QDateTime::fromString(text, Qt::ISODate);
        if (!time.isValid())
            return badInput(Tr::tr("--since-time: “%1” is not a time. Write it like 2026-01-31T09:00:00Z.").arg(text));
        query.since = time.toSecsSinceEpoch();
    }
    return query;
}

QList<HistoryEntry> savedEntries()
{
    const History history(historyFolder());
    QObject::connect(&history, &History::foundDamage, warn);
    return history.list();
}

// The newest, since a name may have been used again.
std::optional<HistoryEntry> savedEntry(const Connection &connection, const JobRef &job)
{
    for (const HistoryEntry &entry : savedEntries()) {
        if (entry.job.context == connection.cluster->context() && entry.job.nameSpace == job.nameSpace
            && entry.job.name == job.name)
            return History(historyFolder()).find(entry.job.context, entry.job.id);
    }
    return std::nullopt;
}

void printSavedLog(const HistoryEntry &entry)
{
    printText(entry.log.text.endsWith(u'\n') || entry.log.text.isEmpty() ? entry.log.text : entry.log.text + u'\n');
}

// A run's row needs its pods, to tell whether its folder has more than the cluster.
Result<Job> rowForLog(Invocation &invocation, Jobs &jobs, const JobRef &job)
{
    return invocation.await<JobDetails>([&](QObject *owner, const auto &done) { jobs.describe(job, owner, done); })
        .and_then([&](const JobDetails &details) -> Result<Job> {
            if (details.job.runDir.isEmpty())
                return details.job;
            return invocation.await<Job>(
                [&](QObject *owner, const auto &done) { jobs.diagnose(details.job.ref(), owner, done); });
        });
}

Result<void> printOutputOf(Invocation &invocation, Cluster &cluster, const Run &run, const LogQuery &query)
{
    LogPrinter printer(false);
    const auto read = [&](QObject *owner, const auto &done) {
        readMissingOutput(*cluster.files(), {run.place, run.folder}, query, {}, owner,
                          std::bind_front(&LogPrinter::print, &printer), done);
    };
    note(Tr::tr("The job has been deleted. This is the output in its folder."));
    return invocation.await<QMap<QString, qint64>>(read).and_then([](const auto &) { return outputOutcome(); });
}

Result<void> runLogs(Invocation &invocation)
{
    const Result<LogQuery> query = queryFrom(invocation.parser);
    if (!query)
        return failure(query.error());
    return invocation.withJob([&](const Connection &connection, const JobRef &job) -> Result<void> {
        if (!connection.cluster->logs())
            return failure({Error::Refused, Tr::tr("This kind of cluster gives no logs.")});
        const History history(historyFolder());
        const Result<Job> row = rowForLog(invocation, connection.cluster->jobs(), job);
        if (!row && row.error().kind == Error::Cancelled)
            return failure(row.error());
        if (!row && row.error().kind == Error::NotFound && query->container.isEmpty() && !query->isPrevious
            && query->since == 0) {
            const Result<Run> run = loadRun(invocation, connection, *invocation.jobName());
            if (run || run.error().kind == Error::Cancelled)
                return run.and_then(
                    [&](const Run &found) { return printOutputOf(invocation, *connection.cluster, found, *query); });
        }
        // Only while the name still means the job that was saved, or means none.
        const std::optional<HistoryEntry> saved =
            row ? history.find(connection.cluster->context(), row->id) : savedEntry(connection, job);
        const QString keptFolder = saved ? history.keptLogFolder(saved->job.context, saved->job.id) : QString();
        if (saved && history.hasKeptLog(*saved) && !query->isPrevious && (!row || row->runDir.isEmpty()))
            note(Tr::tr("This includes the log that was saved on this computer when the job was stopped."));
        LogPrinter printer(invocation.parser.isSet(u"timestamps"_s));
        const Result<void> outcome = invocation.await<void>([&](QObject *owner, const Callback<void> &done) {
            const Job named{.name = job.name, .nameSpace = job.nameSpace, .kind = job.kind, .context = job.context};
            printer.follow(openWholeLog(connection.cluster.get(), row.value_or(named), *query, keptFolder, owner),
                           done);
        });
        const bool isGone = !outcome && outcome.error().kind == Error::NotFound && query->replica.isEmpty()
                            && query->container.isEmpty() && !query->isPrevious;
        if (!isGone || !saved || saved->log.text.isEmpty()
            || (history.hasKeptLog(*saved) && (query->since > 0 || query->tailLines == 0)))
            return outcome;
        note(Tr::tr("Its pods are gone. These are the last lines that were saved on this computer."));
        printSavedLog(*saved);
        return {};
    });
}

Json historyJson(const HistoryEntry &entry)
{
    return {{u"name"_s, entry.job.name},
            {u"namespace"_s, entry.job.nameSpace},
            {u"kind"_s, entry.job.kind},
            {u"state"_s, entry.stateText()},
            {u"reason"_s, entry.reason},
            {u"message"_s, entry.message},
            {u"createdAt"_s, timeValue(entry.createdAt)},
            {u"finishedAt"_s, timeValue(entry.finishedAt)}};
}

Result<void> showSavedJob(Invocation &invocation, const Connection &connection, const JobRef &job)
{
    std::optional<HistoryEntry> entry = savedEntry(connection, job);
    if (!entry)
        return failure({Error::NotFound,
                        Tr::tr("The history has no job %1 in %2. “gpuperch history” lists what it has.")
                            .arg(job.name, job.nameSpace.isEmpty() ? connection.cluster->context() : job.nameSpace)});
    const Result<QList<LogPiece>> kept =
        readKeptLog(History(historyFolder()).keptLogFolder(entry->job.context, entry->job.id), {});
    if (!kept)
        return failure(kept.error());
    if (!kept->isEmpty())
        entry->log.text = plainLog(logText(*kept), std::numeric_limits<qsizetype>::max());
    if (invocation.format == Format::Table) {
        printLine((entry->stateText() + ". "_L1 + entry->message).trimmed());
        printSavedLog(*entry);
        return {};
    }
    Json object = historyJson(*entry);
    object["evidence"] = entry->evidence;
    object["log"] = entry->log.text;
    printData(invocation.format, object);
    return {};
}

Result<void> runHistory(Invocation &invocation)
{
    if (!invocation.arguments().isEmpty())
        return invocation.withJob(std::bind_front(showSavedJob, std::ref(invocation)));
    return invocation.connect().map([&](const Connection &connection) {
        JsonArray array;
        QList<QStringList> rows{u"NAMESPACE NAME STATE ENDED REASON"_s.split(u' ')};
        for (const HistoryEntry &entry : savedEntries()) {
            if (entry.job.context != connection.cluster->context())
                continue;
            array.push_back(historyJson(entry));
            rows.append({entry.job.nameSpace, entry.job.name, entry.stateText(), ageText(entry.endedAt()).remove(u' '),
                         entry.message});
        }
        if (!connection.cluster->namespaces())
            std::ranges::for_each(rows, &QStringList::removeFirst);
        if (invocation.format != Format::Table)
            printData(invocation.format, array);
        else if (array.empty())
            note(Tr::tr("Nothing yet. A job is saved here when you suspend or delete it, or when it ends while the "
                        "window is open."));
        else
            printTable(rows);
    });
}

} // namespace

Command logsCommand()
{
    return {u"logs"_s,
            u"NAME [-f]"_s,
            Tr::tr("Print a job's log; that of several pods is merged."),
            {{{u"f"_s, u"follow"_s}, Tr::tr("Go on until the job ends, waiting for it to start if need be.")},
             {{u"t"_s, u"tail"_s}, Tr::tr("Only the last N lines of each pod."), u"N"_s, u"-1"_s},
             {u"since"_s, Tr::tr("Only what is newer than this, such as 10m."), u"TIME"_s},
             {u"since-time"_s, Tr::tr("Only what came after this moment, in RFC 3339."), u"MOMENT"_s},
             {u"timestamps"_s, Tr::tr("Begin each line with its time.")},
             {u"previous"_s, Tr::tr("The attempt before the current one.")},
             {u"pod"_s, Tr::tr("One pod, by its name or as worker-1."), u"POD"_s},
             {{u"c"_s, u"container"_s},
              Tr::tr("Another container than the main one, such as an init container."),
              u"NAME"_s}},
            runLogs};
}

Command historyCommand()
{
    return {u"history"_s,
            u"[NAME]"_s,
            Tr::tr("List how your jobs ended, or show the cause and saved log of one."),
            {},
            runHistory};
}

} // namespace gpuperch::cli
