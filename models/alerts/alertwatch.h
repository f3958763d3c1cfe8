#pragma once

#include "models/alerts/alertsource.h"

namespace gpuperch {

/// Watches one cluster for what its rules want, and raises that in the log. `monitor`, the window and the wall display
/// each own one, on the main thread. It asks the cluster only for what those rules need.
class AlertWatch : public QObject
{
    Q_OBJECT

public:
    explicit AlertWatch(AlertScope scope);

    [[nodiscard]] const AlertScope &scope() const { return m_scope; }
    /// Adds a source that the rules do not give. It must have been made for scope().
    void add(std::unique_ptr<AlertSource> source);
    [[nodiscard]] bool isHindered() const { return std::ranges::any_of(m_sources, &AlertSource::isHindered); }

signals:
    void warned(const QString &message);

private:
    void track(const JobPtr &job);
    void check();

    const AlertScope m_scope;
    QHash<QString, JobPtr> m_activeJobs;
    std::vector<std::unique_ptr<AlertSource>> m_sources;
    qint64 m_checkedAt = 0; ///< 0 unless the list was live at the last check.
    qint64 m_doubtsUntil = 0;
    Timer m_timer;
};

} // namespace gpuperch
