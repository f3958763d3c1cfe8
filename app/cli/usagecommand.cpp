#include "app/cli/command.h"
#include "app/cli/eachcluster.h"
#include "app/cli/usageoutput.h"
#include "base/duration.h"
#include "models/feeds/jobstore.h"
#include "models/usage/periods.h"
#include "models/usage/usagetext.h"

#include <QDateTime>

namespace gpuperch::cli {
namespace {

auto aboutFlag(const QString &flag)
{
    return [flag](Error error) {
        error.message = u"--%1: %2"_s.arg(flag, error.message);
        return error;
    };
}

Result<Period> usagePeriodOf(const QCommandLineParser &parser, qint64 now)
{
    const auto given = [&](const QString &flag, auto parse) {
        return parse(parser.value(flag), dateAt(now)).map_error(aboutFlag(flag));
    };
    const bool hasDates = parser.isSet(u"from"_s) || parser.isSet(u"to"_s);
    if (int{hasDates} + int{parser.isSet(u"month"_s)} + int{parser.isSet(u"since"_s)} > 1)
        return badInput(Tr::tr("Give the period in one way: --since, --month, or --from and --to."));
    if (parser.isSet(u"month"_s))
        return given(u"month"_s, parseMonth).and_then([now](const Period &month) {
            return reportPeriodOf(month.from, month.to, now);
        });
    if (!hasDates) {
        const QString text = parser.value(u"since"_s);
        const std::optional<std::chrono::seconds> span = parseDuration(text);
        if (!span)
            return badInput(Tr::tr("--since: “%1” is not a length of time. Write it like 12h or 7d. For a date, use "
                                   "--from.")
                                .arg(text));
        return reportPeriodOf(now - span->count(), std::nullopt, now);
    }
    if (!parser.isSet(u"from"_s))
        return badInput(Tr::tr("--to needs --from, which says where the period begins."));
    return given(u"from"_s, parseCalendarPeriod).and_then([&](const Period &from) {
        if (!parser.isSet(u"to"_s))
            return reportPeriodOf(from.from, std::nullopt, now);
        return given(u"to"_s, parseCalendarPeriod).and_then([&](const Period &to) {
            return reportPeriodOf(from.from, to.to, now);
        });
    });
}

void findUsage(const Invocation &invocation, UsageEvidence asked, const Connection &connection, QObject *owner,
               const Callback<UsageEvidence> &done)
{
    asked.team = invocation.parser.isSet(u"A"_s) ? QString() : connection.nameSpace;
    Cluster &cluster = *connection.cluster;
    listJobs(cluster.jobs(), {asked.team}, owner,
             [&cluster, asked, owner, done](const Result<Listing<JobPtr>> &jobs) mutable {
                 if (!jobs) {
                     done(failure(jobs.error()));
                     return;
                 }
                 asked.jobs = jobs->rows;
                 if (jobs->status.state == FeedStatus::Live && jobs->status.error)
                     asked.notes.append(jobs->status.error->message);
                 gatherUsage(cluster, asked, owner, done);
             });
}

// A spreadsheet would add up the hours of two contexts that lead to the same place.
Result<void> reportUsage(Invocation &invocation, const QList<UsageKey> &keys,
                         const QList<ClusterAnswer<UsageEvidence>> &answers)
{
    QList<UsageReport> reports;
    QStringList contexts;
    for (const auto &answer : answers) {
        const auto first = std::ranges::find_if(answers, [&answer](const auto &each) {
            return each.value.team == answer.value.team && each.value.cluster.isSameAs(answer.value.cluster);
        });
        if (&*first != &answer) {
            note(
                Tr::tr("%1 is left out, because it has the same hours as %2.").arg(answer.context(), first->context()));
            continue;
        }
        const Result<UsageReport> report = usageReportOf(answer.value, keys);
        if (!report)
            return failure(report.error());
        reports.append(*report);
        contexts.append(answer.context());
    }
    printUsage(invocation, keys, reports, invocation.options.choosesSeveral() ? contexts : QStringList());
    return {};
}

Result<void> runUsage(Invocation &invocation)
{
    if (!invocation.arguments().isEmpty())
        return badInput(Tr::tr("usage takes no names, but got “%1”. Put a date that has spaces in quotes.")
                            .arg(invocation.arguments().join(u' ')));
    const qint64 now = QDateTime::currentSecsSinceEpoch();
    const Result<Period> period = usagePeriodOf(invocation.parser, now);
    const Result<QList<UsageKey>> keys = parseUsageKeys(invocation.parser.value(u"by"_s)).map_error(aboutFlag(u"by"_s));
    if (!period || !keys)
        return failure(period ? keys.error() : period.error());
    const UsageEvidence asked{.period = *period, .now = now};
    return askEachCluster<UsageEvidence>(invocation, std::bind_front(findUsage, std::cref(invocation), asked))
        .and_then([&](const auto &answers) { return reportUsage(invocation, *keys, answers); });
}

} // namespace

Command usageCommand()
{
    return forSeveralClusters(
        {u"usage"_s,
         u"[-A] [--since TIME | --month MONTH | --from DATE [--to DATE]] [--by KEYS] [--csv]"_s,
         Tr::tr("Report GPU-hours, cost and waiting times by team, owner, model or day."),
         {allOption(Tr::tr("Of all namespaces.")),
          {u"since"_s, Tr::tr("How far back; by default 30d."), u"TIME"_s, u"30d"_s},
          {u"month"_s, Tr::tr("A calendar month, such as 2026-11, November or last."), u"MONTH"_s},
          {u"from"_s, Tr::tr("The first day, such as 2026-11-01 or “1 Nov”."), u"DATE"_s},
          {u"to"_s, Tr::tr("The last day; by default up to now."), u"DATE"_s},
          {u"by"_s, Tr::tr("team, owner, model or day, or several; by default team,owner."), u"KEYS"_s,
           u"team,owner"_s},
          {u"gaps"_s, Tr::tr("Instead of the report, list the periods for which nothing was recorded.")},
          {u"csv"_s, Tr::tr("For a spreadsheet.")}},
         runUsage});
}

} // namespace gpuperch::cli
