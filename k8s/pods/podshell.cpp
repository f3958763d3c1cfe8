#include "k8s/pods/podshell.h"

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

constexpr qsizetype maxComplaintBytes = 4096;
constexpr qsizetype maxOutputBytes = 32 * 1024 * 1024;

} // namespace

PodShell::PodShell(ApiClient &client, const PodContainer &place, const QString &script, const QStringList &arguments,
                   PodProcess::Input input)
    : m_process(client, place, QStringList{u"sh"_s, u"-c"_s, script, u"sh"_s} + arguments, input), m_input(input)
{
    QObject::connect(&m_process, &RemoteProcess::started, &m_loop, [this] { m_hasStarted = true; });
    QObject::connect(&m_process, &RemoteProcess::output, &m_loop,
                     [this](const QByteArray &bytes) { m_output += bytes; });
    QObject::connect(&m_process, &RemoteProcess::errorOutput, &m_loop,
                     [this](const QByteArray &bytes) { m_complaint = (m_complaint + bytes).left(maxComplaintBytes); });
    QObject::connect(&m_process, &RemoteProcess::finished, &m_loop,
                     [this](const Result<int> &status) { m_status = status; });
    // A request to stop is no event, and would not end the wait for one.
    m_heartbeat.start(50ms);
}

QByteArray PodShell::read()
{
    waitUntil([this] { return !m_output.isEmpty(); });
    return QThread::currentThread()->isInterruptionRequested() ? QByteArray() : std::exchange(m_output, {});
}

bool PodShell::write(const QByteArray &bytes)
{
    if (!waitUntil([this] { return m_hasStarted && !m_process.isCongested(); }))
        return false;
    m_process.write(bytes);
    return true;
}

Result<QByteArray> PodShell::finish()
{
    if (m_input != PodProcess::Input::None && waitUntil([this] { return m_hasStarted; }))
        m_process.closeInput();
    if (waitUntil([this] { return m_output.size() > maxOutputBytes; }))
        return failure(
            {Error::Refused, Tr::tr("The pod's answer is longer than 32 MiB. Choose a folder with fewer files.")});
    if (!m_status)
        return failure({Error::Cancelled, Tr::tr("It was cancelled.")});
    if (!*m_status)
        return failure(m_status->error());
    if (**m_status == 0)
        return m_output;
    const QString complaint = oneLine(QString::fromUtf8(m_complaint).trimmed());
    return failure({Error::Refused, complaint.isEmpty()
                                        ? Tr::tr("The pod's command ended with exit status %1.").arg(**m_status)
                                        : complaint});
}

// False if the script ends, or the thread is asked to stop, first.
bool PodShell::waitUntil(const std::function<bool()> &condition)
{
    while (!m_status && !QThread::currentThread()->isInterruptionRequested()) {
        if (condition())
            return true;
        m_loop.processEvents(QEventLoop::WaitForMoreEvents);
    }
    return false;
}

} // namespace gpuperch::k8s
