#pragma once

#include "models/alerts/alertlog.h"

#include <QSet>

namespace gpuperch {

class AlertWatch;
class Workspace;

/// Watches what the workspace shows for the alerts that the preferences ask for. The workspace owns it.
class DesktopAlerts : public QObject
{
    Q_OBJECT

public:
    explicit DesktopAlerts(Workspace &workspace);
    ~DesktopAlerts() override;

    [[nodiscard]] AlertLog &log() { return m_log; }
    /// Notes that the job's loss has not been a number, for a job that ended before any alert could say so.
    void noteDivergence(const QString &jobId) { m_divergedJobs.insert(jobId); }
    /// Returns a sentence if the job has succeeded although its loss is known not to have been a number.
    [[nodiscard]] QString remarkOn(const QString &jobId, JobState state) const;
    /// Call it after changing the preferences. A watch that is still wanted goes on undisturbed.
    void follow();

private:
    Workspace &m_workspace;
    AlertLog m_log;
    QSet<QString> m_divergedJobs;
    std::vector<std::unique_ptr<AlertWatch>> m_watches;
};

} // namespace gpuperch
