#pragma once

#include "models/domain/cluster.h"
#include "widgets/console/podchoice.h"

namespace gpuperch {

class TerminalView;

/// One shell in a job, and the terminal that shows it. ShellTab owns it, on the main thread. Destroying it hangs up.
class ShellSession : public QObject
{
    Q_OBJECT

public:
    /// The cluster must offer PodAccess.
    ShellSession(std::shared_ptr<Cluster> cluster, JobRef job, PodChoice::Choice place);
    ~ShellSession() override;

    [[nodiscard]] const Cluster &cluster() const { return *m_cluster; }
    [[nodiscard]] const JobRef &job() const { return m_job; }
    [[nodiscard]] const PodChoice::Choice &place() const { return m_place; }
    /// Returns the terminal. It may be given a parent, but is still destroyed with the session.
    [[nodiscard]] TerminalView *view() const { return m_view.get(); }

    [[nodiscard]] const QString &waitReason() const { return m_waitReason; }
    [[nodiscard]] bool hasStarted() const { return m_hasStarted; }
    /// Returns the exit status or the reason why there is none, or nullopt until the shell has ended.
    [[nodiscard]] const std::optional<Result<int>> &outcome() const { return m_outcome; }

signals:
    void changed();

private:
    void attach(RemoteProcess *process);
    void start(RemoteProcess *process);
    void end(const Result<int> &outcome);

    const std::shared_ptr<Cluster> m_cluster;
    const JobRef m_job;
    const PodChoice::Choice m_place;
    const std::unique_ptr<TerminalView> m_view;
    QString m_waitReason;
    bool m_hasStarted = false;
    std::optional<Result<int>> m_outcome;
    QObject m_processOwner;
};

} // namespace gpuperch
