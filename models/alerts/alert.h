#pragma once

#include "base/json.h"
#include "base/result.h"
#include "models/domain/job.h"

namespace gpuperch {

/// What an alert is about. The names are part of the command line's contract.
enum class AlertEvent {
    JobStarted,
    JobSucceeded,
    JobFailed,
    JobSuspended,
    // These stand for as long as their cause lasts.
    JobWaiting,
    LossNaN,
    GPUsIdle,
    NodeUnhealthy,
};

/// Something that somebody should be told, once.
struct Alert
{
    static constexpr qsizetype longestMessage = 600;

    AlertEvent event = AlertEvent::JobFailed;
    QString key; ///< The same for the same news, whenever and by whichever program it is seen.
    qint64 at = 0;
    QString context;
    QString nameSpace; ///< Empty for a node.
    QString name;      ///< The job's, the sweep's or the node's.
    QString jobId;
    QString owner;
    QString reason; ///< A stable code, if there is one.
    QString message;

    [[nodiscard]] static QString keyOf(const Job &job, AlertEvent event);
    [[nodiscard]] static Alert about(const Job &job, AlertEvent event, qint64 at, const QString &message);
    [[nodiscard]] JobRef job() const { return {nameSpace, name, jobId, {}, context}; }
    bool operator==(const Alert &) const = default;
};

[[nodiscard]] QList<AlertEvent> allAlertEvents();
[[nodiscard]] QString nameOf(AlertEvent event);
/// Reads names that are separated by commas or spaces, in any letter case.
[[nodiscard]] Result<QList<AlertEvent>> alertEventsIn(const QString &text);
[[nodiscard]] bool isStanding(AlertEvent event);

/// Returns a text such as "bert failed".
[[nodiscard]] QString headlineOf(AlertEvent event, const QString &subject);
/// Returns a text such as "3 jobs failed".
[[nodiscard]] QString headlineOfSeveral(AlertEvent event, qsizetype count);

/// Returns the fields that `monitor` prints. `text` is plain.
[[nodiscard]] Json alertJson(const Alert &alert);
/// Returns alertJson() as Slack's and Mattermost's incoming webhooks take it. In its `text`, nothing that users or the
/// cluster wrote can become a link, a mention or formatting.
[[nodiscard]] Json chatMessageOf(const Alert &alert);

} // namespace gpuperch
