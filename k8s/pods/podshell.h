#pragma once

#include "k8s/api/apiclient.h"
#include "k8s/pods/podprocess.h"

#include <QEventLoop>
#include <QTimer>

namespace gpuperch::k8s {

/// A `sh -c` in a pod, driven with blocking calls: for a thread of its own, since it runs that thread's events.
/// Every call returns soon after the thread is asked to stop.
class PodShell
{
public:
    /// `arguments` are the script's $1, $2 and so on.
    PodShell(ApiClient &client, const PodContainer &place, const QString &script, const QStringList &arguments,
             PodProcess::Input input = PodProcess::Input::None);

    /// The next piece of output; empty at its end.
    [[nodiscard]] QByteArray read();
    /// False if the script has ended.
    [[nodiscard]] bool write(const QByteArray &bytes);
    /// Ends the input and gives the rest of the output, up to a limit; or the script's complaint if it fails.
    [[nodiscard]] Result<QByteArray> finish();

private:
    bool waitUntil(const std::function<bool()> &condition);

    QEventLoop m_loop;
    QTimer m_heartbeat;
    PodProcess m_process;
    const PodProcess::Input m_input;
    bool m_hasStarted = false;
    QByteArray m_output;
    QByteArray m_complaint;
    std::optional<Result<int>> m_status;
};

} // namespace gpuperch::k8s
