#pragma once

#include "k8s/streams/podshell.h"
#include "models/domain/remoteshell.h"

#include <QThread>

#include <condition_variable>
#include <deque>
#include <mutex>

namespace gpuperch::k8s {

/// Does work that needs a shell in one container, in the order in which it is posted. The thread starts with the first
/// work, and sleeps between works. Destroying it cancels what is under way. `client` must outlive it.
class ShellThread final : public QThread, private RemoteShell
{
public:
    explicit ShellThread(ApiClient &client) : m_client(client) {}
    ~ShellThread() override;
    Q_DISABLE_COPY_MOVE(ShellThread)

    void post(const PodContainer &place, std::function<void(RemoteShell &)> work);

private:
    void run() override;
    [[nodiscard]] Result<QList<Result<void>>> runEach(const QList<Script> &scripts) override;
    [[nodiscard]] Result<void> feed(const QByteArray &script, const QByteArray &input) override;
    [[nodiscard]] PodShell &shell();

    ApiClient &m_client;
    std::mutex m_mutex;
    std::condition_variable m_posted;
    std::deque<std::pair<PodContainer, std::function<void(RemoteShell &)>>> m_queue;
    // Only the thread itself uses these two.
    PodContainer m_place;
    std::unique_ptr<PodShell> m_shell;
};

} // namespace gpuperch::k8s
