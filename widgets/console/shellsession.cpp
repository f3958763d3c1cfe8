#include "widgets/console/shellsession.h"

#include "widgets/console/terminalview.h"

namespace gpuperch {

ShellSession::ShellSession(std::shared_ptr<Cluster> cluster, JobRef job, PodChoice::Choice place)
    : m_cluster(std::move(cluster)),
      m_job(std::move(job)),
      m_place(std::move(place)),
      m_view(std::make_unique<TerminalView>())
{
    const Execution execution{Execution::shell(), Execution::Input::Terminal, m_place.replica, m_place.container};
    m_cluster->podAccess()->execute(
        m_job, execution, &m_processOwner,
        [this](const QString &reason) {
            m_waitReason = reason;
            emit changed();
        },
        [this](const Result<RemoteProcess *> &process) {
            if (process)
                attach(*process);
            else
                end(failure(process.error()));
        });
}

ShellSession::~ShellSession() = default;

void ShellSession::attach(RemoteProcess *process)
{
    const auto show = [this, process](const QByteArray &output) {
        // A program that keeps asking and never reads must not pile up answers here.
        if (const QByteArray answers = m_view->feed(output);
            !answers.isEmpty() && m_hasStarted && !process->isCongested())
            process->write(answers);
    };
    connect(process, &RemoteProcess::output, this, show);
    connect(process, &RemoteProcess::errorOutput, this, show);
    connect(process, &RemoteProcess::started, this, [this, process] { start(process); });
    connect(process, &RemoteProcess::finished, this, [this, process](const Result<int> &outcome) {
        m_view->disconnect(process);
        end(outcome);
    });
}

void ShellSession::start(RemoteProcess *process)
{
    m_hasStarted = true;
    // This shows the view, and so gives it its size.
    emit changed();
    process->resize(m_view->screenSize());
    connect(m_view.get(), &TerminalView::screenResized, process, &RemoteProcess::resize);
    connect(m_view.get(), &TerminalView::typed, process, &RemoteProcess::write);
}

void ShellSession::end(const Result<int> &outcome)
{
    m_outcome.emplace(outcome);
    m_view->stopInput();
    emit changed();
}

} // namespace gpuperch
