#pragma once

#include "models/alerts/alertsource.h"
#include "models/operations/jobcontroller.h"
#include "models/rules/utilisation/jobidleness.h"

namespace gpuperch {

/// A source that goes by the GPUs' readings. It asks for them only while a job that it cares about runs.
class UtilisationSource : public AlertSource
{
public:
    /// `withoutReadings` says what does not happen while there are none.
    UtilisationSource(const AlertScope &scope, QString withoutReadings)
        : AlertSource(scope), m_withoutReadings(std::move(withoutReadings))
    {
    }

    void check(const QList<JobPtr> &activeJobs) final;

protected:
    [[nodiscard]] virtual bool caresAbout(const Job &job) const { return runsOnGpus(job); }
    virtual void judge(const QList<JobPtr> &jobs, const IdlenessIndex &readings) = 0;

private:
    const QString m_withoutReadings;
    std::unique_ptr<QObject> m_watch;
    Utilisation m_utilisation;
    qint64 m_judgedReadAt = 0;
};

/// Raises GPUsIdle for a job that holds a GPU which has done no work for a while.
class IdleAlerts : public UtilisationSource
{
public:
    explicit IdleAlerts(const AlertScope &scope);

private:
    void judge(const QList<JobPtr> &jobs, const IdlenessIndex &readings) override;

    StandingAlerts m_standing;
};

/// Suspends an interactive job once every one of its GPUs has been seen idle for `after`, and raises JobSuspended. The
/// cluster must have a JobControl, and the controller must outlive it.
class IdleSuspender : public UtilisationSource
{
public:
    IdleSuspender(const AlertScope &scope, std::chrono::seconds after, JobController &controller);

private:
    [[nodiscard]] bool caresAbout(const Job &job) const override;
    void judge(const QList<JobPtr> &jobs, const IdlenessIndex &readings) override;
    void suspend(const JobPtr &job, std::chrono::seconds idleTime);

    const std::chrono::seconds m_after;
    JobController &m_controller;
    QHash<QString, qint64> m_triedAt;
};

} // namespace gpuperch
