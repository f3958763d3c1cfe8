#pragma once

#include "models/alerts/alertlog.h"
#include "models/feeds/jobstore.h"
#include "models/rules/utilisation/idlegpus.h"

namespace gpuperch {

/// Which alerts are wanted.
struct AlertRules
{
    QList<AlertEvent> events;
    QString owner; ///< If set, only this user's jobs count.
    std::chrono::seconds idleAfter = defaultIdleAfter;
    std::chrono::seconds waitingAfter = std::chrono::hours(1);
    /// When it watches for the first time, the jobs that ended this long before count as news.
    std::chrono::seconds lookBack{};

    [[nodiscard]] bool covers(const Job &job) const { return owner.isEmpty() || job.owner == owner; }
    bool operator==(const AlertRules &) const = default;
};

/// What is watched, and who is told. The store follows `nameSpace` of `cluster`. It and the log outlive the watch.
struct AlertScope
{
    std::shared_ptr<Cluster> cluster;
    QString nameSpace; ///< Empty for all of them.
    const JobStore &jobs;
    AlertLog &log;
    AlertRules rules;

    /// Returns the namespace whose site defaults apply.
    [[nodiscard]] QString homeNamespace() const;
    [[nodiscard]] qint64 now() const { return log.clock().secondsSinceEpoch(); }
    /// Returns whether the alert's job is among those watched. Another program may have raised it in the same log.
    [[nodiscard]] bool sees(const Alert &alert) const
    {
        return (nameSpace.isEmpty() || alert.nameSpace == nameSpace)
               && (rules.owner.isEmpty() || alert.owner == rules.owner);
    }
};

/// Finds the alerts of one kind. An AlertWatch owns it, on the main thread.
class AlertSource : public QObject
{
    Q_OBJECT

public:
    explicit AlertSource(const AlertScope &scope) : m_scope(scope) {}

    /// Is called every few seconds while the job list is live, with the covered jobs that have not ended.
    virtual void check(const QList<JobPtr> &activeJobs) = 0;
    /// Returns whether something keeps it from seeing all that it should.
    [[nodiscard]] bool isHindered() const { return !m_obstacle.isEmpty(); }

signals:
    /// Says what keeps it from doing its work.
    void warned(const QString &message);

protected:
    [[nodiscard]] const AlertScope &scope() const { return m_scope; }
    /// Warns of `consequence` when `cause` is new. An empty cause means that there is no obstacle.
    void setObstacle(const QString &consequence, const QString &cause);

private:
    const AlertScope &m_scope;
    QString m_obstacle;
};

/// The alerts of one kind that stand on one cluster. It spares the log a question for each of them at each check.
class StandingAlerts
{
public:
    /// A cause that comes back within `quiet` of its end is the same news.
    StandingAlerts(const AlertScope &scope, AlertEvent event, std::chrono::seconds quiet = {});

    [[nodiscard]] bool has(const QString &key) const { return m_alerts.contains(key); }
    void raise(const Alert &alert);
    /// `isOver` must be sure: an alert that is settled for want of data would come a second time.
    void settleIf(const std::function<bool(const Alert &)> &isOver);

private:
    AlertLog &m_log;
    const std::chrono::seconds m_quiet;
    QHash<QString, Alert> m_alerts;
};

} // namespace gpuperch
