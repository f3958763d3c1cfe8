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
    /// Returns a sentence if the job has succeeded although an alert said that its loss was not a number.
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
