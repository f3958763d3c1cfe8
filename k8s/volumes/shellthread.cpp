#include "k8s/volumes/shellthread.h"

#include "base/text.h"

namespace gpuperch::k8s {

ShellThread::~ShellThread()
{
    {
        const std::scoped_lock lock(m_mutex);
        requestInterruption();
    }
    m_posted.notify_one();
    wait();
}

void ShellThread::post(const PodContainer &place, std::function<void(RemoteShell &)> work)
{
    {
        const std::scoped_lock lock(m_mutex);
        m_queue.emplace_back(place, std::move(work));
    }
    m_posted.notify_one();
    if (!isRunning())
        start();
}

void ShellThread::run()
{
    for (;;) {
        std::unique_lock lock(m_mutex);
        m_posted.wait(lock, [this] { return !m_queue.empty() || isInterruptionRequested(); });
        if (isInterruptionRequested())
            break;
        const auto [place, work] = std::move(m_queue.front());
        m_queue.pop_front();
        lock.unlock();
        if (std::exchange(m_place, place).pod != place.pod)
            m_shell.reset();
        work(*this);
    }
    m_shell.reset();
}

Result<QList<Result<void>>> ShellThread::runEach(const QList<Script> &scripts)
{
    if (scripts.isEmpty())
        return {};
    QByteArray whole;
    for (const Script &script : scripts)
        whole += "step() {\n" + script.text + "\n}\nanswer step\n";
    Result<void> health = shell().startInBackground(whole);
    QList<Result<void>> outcomes;
    for (qsizetype index = 0; health && index < scripts.size(); ++index) {
        const Result<void> outcome =
            m_shell->read([&](const QByteArray &bytes) { return health = scripts[index].sink(bytes); });
        if (!outcome && (m_shell->isLost() || outcome.error().kind != Error::Refused))
            health = outcome;
        outcomes.append(outcome);
    }
    // A shell that failed may be in the middle of something.
    if (!health)
        m_shell.reset();
    return health.map([&outcomes] { return outcomes; });
}

Result<void> ShellThread::feed(const QByteArray &script, const QByteArray &input)
{
    // Input that a failed script left unread would end the shell.
    PodShell &open = shell();
    return open.start("step() {\n" + script + "\n}\ntake | { answer step; cat >/dev/null; }")
        .and_then([&] { return open.write(input); })
        .and_then([&] { return open.endInput(); })
        .and_then([&] { return open.read(); })
        .map([](const QByteArray &) {});
}

PodShell &ShellThread::shell()
{
    if (m_shell)
        m_shell->poll();
    if (!m_shell || m_shell->isLost())
        m_shell = std::make_unique<PodShell>(m_client, m_place, std::nullopt, "cat dd find stat"_L1);
    return *m_shell;
}

} // namespace gpuperch::k8s
