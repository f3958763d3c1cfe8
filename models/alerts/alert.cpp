#include "models/alerts/alert.h"

#include <QDateTime>
#include <QRegularExpression>

namespace gpuperch {
namespace {

struct AlertKind
{
    AlertEvent event;
    QLatin1StringView name;
    QString one;
    QString several;
};

const QList<AlertKind> &alertKinds()
{
    using enum AlertEvent;
    static const QList<AlertKind> table{
        {JobStarted, "JobStarted"_L1, Tr::tr("%1 started"), Tr::tr("%1 jobs started")},
        {JobSucceeded, "JobSucceeded"_L1, Tr::tr("%1 succeeded"), Tr::tr("%1 jobs succeeded")},
        {JobFailed, "JobFailed"_L1, Tr::tr("%1 failed"), Tr::tr("%1 jobs failed")},
        {JobSuspended, "JobSuspended"_L1, Tr::tr("%1 was suspended"), Tr::tr("%1 jobs were suspended")},
        {JobWaiting, "JobWaiting"_L1, Tr::tr("%1 is still waiting"), Tr::tr("%1 jobs are still waiting")},
        {LossNaN, "LossNaN"_L1, Tr::tr("%1 has a loss that is not a number"),
         Tr::tr("%1 jobs have a loss that is not a number")},
        {GPUsIdle, "GPUsIdle"_L1, Tr::tr("%1 holds idle GPUs"), Tr::tr("%1 jobs hold idle GPUs")},
        {NodeUnhealthy, "NodeUnhealthy"_L1, Tr::tr("The node %1 is unhealthy"), Tr::tr("%1 nodes are unhealthy")},
    };
    return table;
}

const AlertKind &alertKindOf(AlertEvent event)
{
    return *std::ranges::find(alertKinds(), event, &AlertKind::event);
}

// Mattermost leaves a code span alone, and Slack needs the three entities even there.
QString asChatCode(const QString &text)
{
    return u'`'
           + QString(text)
                 .replace(u'`', u'\'')
                 .replace(u'&', "&amp;"_L1)
                 .replace(u'<', "&lt;"_L1)
                 .replace(u'>', "&gt;"_L1)
           + u'`';
}

QString alertText(const Alert &alert, const std::function<QString(const QString &)> &quote, QChar separator)
{
    const auto quoted = [&quote](const QString &text) { return quote(oneLine(text, Alert::longestMessage)); };
    QStringList where;
    if (!alert.owner.isEmpty())
        where.append(Tr::tr("by %1").arg(quoted(alert.owner)));
    if (!alert.nameSpace.isEmpty())
        where.append(Tr::tr("in %1").arg(quoted(alert.nameSpace)));
    where.append(Tr::tr("on %1").arg(quoted(alert.context)));
    const QString first = u"%1 (%2)."_s.arg(headlineOf(alert.event, quoted(alert.name)), where.join(u' '));
    return alert.message.isEmpty() ? first : first + separator + quoted(alert.message);
}

} // namespace

QString Alert::keyOf(const Job &job, AlertEvent event)
{
    return nameOf(event) + u'/' + job.id;
}

Alert Alert::about(const Job &job, AlertEvent event, qint64 at, const QString &message)
{
    return {.event = event,
            .key = keyOf(job, event),
            .at = at,
            .context = job.context,
            .nameSpace = job.nameSpace,
            .name = job.name,
            .jobId = job.id,
            .owner = job.owner,
            .reason = job.progress.reason == Reason::None ? QString() : nameOf(job.progress.reason),
            .message = oneLine(message, Alert::longestMessage)};
}

QList<AlertEvent> allAlertEvents()
{
    QList<AlertEvent> events;
    std::ranges::transform(alertKinds(), std::back_inserter(events), &AlertKind::event);
    return events;
}

QString nameOf(AlertEvent event)
{
    return alertKindOf(event).name;
}

Result<QList<AlertEvent>> alertEventsIn(const QString &text)
{
    static const QRegularExpression separator(uR"([,;\s]+)"_s);
    QStringList known;
    std::ranges::transform(alertKinds(), std::back_inserter(known), &AlertKind::name);
    QList<AlertEvent> events;
    for (const QString &name : text.split(separator, Qt::SkipEmptyParts)) {
        const auto kind = std::ranges::find_if(
            alertKinds(), [&name](const AlertKind &each) { return name.compare(each.name, Qt::CaseInsensitive) == 0; });
        if (kind == alertKinds().end())
            return badInput(Tr::tr("“%1” is not an event. Choose among %2.").arg(oneLine(name, 80), known.join(u", ")));
        events.append(kind->event);
    }
    return events;
}

bool isStanding(AlertEvent event)
{
    return event >= AlertEvent::JobWaiting;
}

QString headlineOf(AlertEvent event, const QString &subject)
{
    return alertKindOf(event).one.arg(subject);
}

QString headlineOfSeveral(AlertEvent event, qsizetype count)
{
    return alertKindOf(event).several.arg(count);
}

Json alertJson(const Alert &alert)
{
    return {{"text", alertText(alert, std::identity(), u' ')},
            {"event", nameOf(alert.event)},
            {"name", alert.name},
            {"namespace", alert.nameSpace},
            {"context", alert.context},
            {"owner", alert.owner},
            {"reason", alert.reason},
            {"message", alert.message},
            {"at", QDateTime::fromSecsSinceEpoch(alert.at, Qt::UTC).toString(Qt::ISODate)},
            {"id", alert.key + u'/' + QString::number(alert.at)}};
}

Json chatMessageOf(const Alert &alert)
{
    Json message = alertJson(alert);
    message["text"] = alertText(alert, asChatCode, u'\n');
    message["unfurl_links"] = false;
    message["unfurl_media"] = false;
    return message;
}

} // namespace gpuperch
