#include "app/cli/command.h"
#include "base/duration.h"
#include "models/alerts/alertwatch.h"
#include "models/alerts/idlealerts.h"
#include "models/alerts/webhook.h"
#include "models/storage/history.h"
#include "models/storage/userdata.h"
#include "models/usage/usagerecorder.h"
#include "platform/process.h"

#include <QDateTime>

namespace gpuperch::cli {
namespace {

// Other users of a computer can read a command line, but not the environment.
constexpr auto webhookVariable = "GPUPERCH_WEBHOOK";

// A cluster that does not answer may come back, and is waited for. A refusal at the start will not go away by itself.
void reportFeed(const JobStore &jobs, QObject *owner, const Callback<void> &stop)
{
    QObject::connect(&jobs, &JobStore::statusChanged, owner, [&jobs, stop, told = QString()]() mutable {
        const FeedStatus &status = jobs.status();
        if (status.state == FeedStatus::Unavailable
            && (status.error->kind == Error::Forbidden || status.error->kind == Error::Unauthorized)) {
            stop(failure(*status.error));
            return;
        }
        const QString trouble = status.error ? status.error->message : QString();
        if (status.state != FeedStatus::Loading && std::exchange(told, trouble) != trouble)
            trouble.isEmpty() ? note(Tr::tr("Connected again.")) : warn(trouble);
    });
}

struct MonitorOptions
{
    AlertRules rules;
    std::optional<QUrl> webhook;
    std::optional<std::chrono::seconds> suspendAfter;
};

Result<std::chrono::seconds> timeFrom(const QCommandLineParser &parser, const QString &option)
{
    const std::optional<std::chrono::seconds> time = parseDuration(parser.value(option));
    if (!time || time->count() <= 0)
        return badInput(
            Tr::tr("--%1: “%2” is not a length of time. Write it like 30m or 2h.").arg(option, parser.value(option)));
    return *time;
}

Result<QList<AlertEvent>> eventsFrom(const QCommandLineParser &parser)
{
    QList<AlertEvent> usual = allAlertEvents();
    usual.removeOne(AlertEvent::JobStarted);
    if (!parser.isSet(u"events"_s))
        return usual;
    const QString text = parser.values(u"events"_s).join(u',').trimmed();
    if (text.isEmpty())
        return badInput(Tr::tr("--events is empty. Name some, or give “none”."));
    return text.compare(u"none", Qt::CaseInsensitive) == 0 ? QList<AlertEvent>() : alertEventsIn(text);
}

Result<MonitorOptions> monitorOptionsFrom(const QCommandLineParser &parser)
{
    const Result<QList<AlertEvent>> events = eventsFrom(parser);
    const Result<std::chrono::seconds> idleAfter = timeFrom(parser, u"idle-after"_s);
    const Result<std::chrono::seconds> waitingAfter = timeFrom(parser, u"waiting-after"_s);
    if (!events || !idleAfter || !waitingAfter)
        return failure(!events ? events.error() : !idleAfter ? idleAfter.error() : waitingAfter.error());
    MonitorOptions options{{.events = *events, .idleAfter = *idleAfter, .waitingAfter = *waitingAfter}};
    if (parser.isSet(u"suspend-idle"_s)) {
        const Result<std::chrono::seconds> time = timeFrom(parser, u"suspend-idle"_s);
        if (!time)
            return failure(time.error());
        options.suspendAfter = *time;
    }
    if (parser.values(u"webhook"_s).size() > 1)
        return badInput(Tr::tr("Give one --webhook. For a second, run a second monitor."));
    const bool isGiven = parser.isSet(u"webhook"_s);
    if (!isGiven && qEnvironmentVariableIsEmpty(webhookVariable))
        return options;
    return webhookUrlFrom(isGiven ? parser.value(u"webhook"_s) : qEnvironmentVariable(webhookVariable))
        .map([&options](const QUrl &url) {
            options.webhook = url;
            return options;
        });
}

void printAlert(Format format, const Alert &alert)
{
    const Json fields = alertJson(alert);
    if (format == Format::Table) {
        printLine(QDateTime::fromSecsSinceEpoch(alert.at).toString(u"yyyy-MM-dd HH:mm:ss  "_s)
                  + textAt(fields, "text"));
    } else if (format == Format::Json) {
        printText(QString::fromUtf8(jsonBytes(fields)) + u'\n');
    } else {
        printLine(u"---"_s);
        printData(format, fields);
    }
}

void announceRecording(UsageRecorder &recorder, const JobScope &scope, QObject *owner)
{
    const auto announce = [scope] {
        note(scope.nameSpace.isEmpty()
                 ? Tr::tr("Recording the GPU-hours of all teams in %1.").arg(ledgerPath())
                 : Tr::tr("Recording the GPU-hours of %1 in %2.").arg(scope.nameSpace, ledgerPath()));
    };
    QObject::connect(&recorder, &UsageRecorder::recorded, owner, announce, Qt::SingleShotConnection);
}

Result<void> monitorCluster(Invocation &invocation, const Connection &connection, const MonitorOptions &options)
{
    const JobScope scope{invocation.parser.isSet(u"A"_s) ? QString() : connection.nameSpace};
    AlertLog log(AlertLog::usualPath(), options.webhook ? audienceOf(*options.webhook) : u"monitor"_s);
    if (!log.status())
        return log.status();
    QObject::connect(&log, &AlertLog::raised, std::bind_front(printAlert, invocation.format));
    QObject::connect(&log, &AlertLog::failed, report);
    std::unique_ptr<Webhook> webhook;
    if (options.webhook) {
        webhook = std::make_unique<Webhook>(*options.webhook, log, invocation.network());
        QObject::connect(webhook.get(), &Webhook::warned, warn);
    }

    JobStore jobs;
    UsageRecorder recorder(connection.cluster, jobs, scope);
    History history(historyFolder());
    JobController controller(history);
    AlertWatch alerts({connection.cluster, scope.nameSpace, jobs, log, options.rules});
    if (options.suspendAfter)
        alerts.add(std::make_unique<IdleSuspender>(alerts.scope(), *options.suspendAfter, controller));
    QObject::connect(&recorder, &UsageRecorder::warned, warn);
    QObject::connect(&controller, &JobController::warned, warn);
    QObject::connect(&alerts, &AlertWatch::warned, warn);

    const Result<void> watched = invocation.await<void>([&](QObject *owner, const Callback<void> &stop) {
        reportFeed(jobs, owner, stop);
        announceRecording(recorder, scope, owner);
        jobs.follow(*connection.cluster, scope, {connection.nameSpace});
    });
    const Result<void> written = recorder.finish();
    if (webhook) {
        std::ignore = invocation.await<void>(
            [&webhook](QObject *owner, const Callback<void> &done) { webhook->finish(owner, done); });
        if (const int count = log.unsentCount(); count > 0)
            note(Tr::tr("Alerts that will be sent at the next start: %1.").arg(count));
    }
    // Being interrupted is how it is meant to end.
    return watched || watched.error().kind == Error::Cancelled ? written : watched;
}

Result<void> runMonitor(Invocation &invocation)
{
    if (!invocation.arguments().isEmpty())
        return badInput(Tr::tr("monitor takes no names. Give -n NAMESPACE, or -A for all."));
    returnLargeBuffersToSystem();
    return monitorOptionsFrom(invocation.parser).and_then([&](const MonitorOptions &options) {
        const Result<Connection> connection =
            options.suspendAfter ? invocation.connectFor(&Cluster::control) : invocation.connect();
        if (connection && options.suspendAfter && !connection->cluster->telemetry())
            return Result<void>(
                badInput(Tr::tr("This cluster gives no readings of its GPUs. Leave out --suspend-idle.")));
        return connection ? monitorCluster(invocation, *connection, options) : failure(connection.error());
    });
}

} // namespace

Command monitorCommand()
{
    const AlertRules usual;
    return {
        u"monitor"_s,
        u"[-A] [--webhook URL]"_s,
        Tr::tr("Until interrupted, record GPU-hours for “usage”, and print and send alerts."),
        {allOption(Tr::tr("Of all namespaces.")),
         {u"webhook"_s, Tr::tr("POST each alert to Slack, Mattermost or the like. By default, $GPUPERCH_WEBHOOK."),
          u"URL"_s},
         {u"events"_s,
          Tr::tr("Only these of JobFailed, JobSucceeded, JobWaiting, JobSuspended, LossNaN, GPUsIdle and "
                 "NodeUnhealthy; also JobStarted, or none."),
          u"A,B"_s},
         {u"waiting-after"_s, Tr::tr("Tell of a job that has waited this long; 1h by default."), u"TIME"_s,
          exactDurationText(usual.waitingAfter)},
         {u"idle-after"_s, Tr::tr("Tell of a GPU that has been idle this long; 15m by default."), u"TIME"_s,
          exactDurationText(usual.idleAfter)},
         {u"suspend-idle"_s, Tr::tr("Suspend an interactive job whose GPUs have all been idle this long."), u"TIME"_s}},
        runMonitor};
}

} // namespace gpuperch::cli
