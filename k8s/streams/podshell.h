#pragma once

#include "base/shellwords.h"
#include "k8s/api/apiclient.h"
#include "k8s/streams/podprocess.h"

#include <QEventLoop>

namespace gpuperch::k8s {

/// One `sh` in a pod, which runs scripts until this is destroyed and then ends whatever it has started. Its calls block
/// while running the thread's event loop, so it needs a thread of its own. They return soon after that thread is asked
/// to stop. `client` must outlive it.
///
/// The end of a stream is never trusted, so each answer ends in a mark. Scripts can call two functions. `answer
/// COMMAND...` runs a command and sends its output, status and error output as one answer. `take` copies what write()
/// sends to its output.
class PodShell
{
public:
    using Sink = std::function<Result<void>(const QByteArray &)>;

    /// The programs that a copy needs.
    static constexpr QLatin1StringView copyTools{"cat date dd find head md5sum mkdir mv rm stat tar"};

    /// With a `deadline`, calls give up then, and not when the thread is asked to stop. They fail with
    /// Error::Incompatible if the container lacks one of the `tools`.
    PodShell(ApiClient &client, const PodContainer &place, std::optional<QDeadlineTimer> deadline = {},
             QLatin1StringView tools = copyTools);

    /// Starts a script that runs to its end even if the client disconnects. Another script may follow at once.
    [[nodiscard]] Result<void> start(const QByteArray &script);
    /// Starts a script in the background, so that the shell still notices if the client disconnects. It takes no input
    /// and may print a lot. Read its last answer before starting another script.
    [[nodiscard]] Result<void> startInBackground(const QByteArray &script);
    /// Sends bytes to the script's `take`, until endInput() is called.
    [[nodiscard]] Result<void> write(QByteArrayView bytes);
    [[nodiscard]] Result<void> endInput();

    /// Passes the next answer to `sink`. Returns Error::Refused if the command failed; the shell is still usable then.
    [[nodiscard]] Result<void> read(const Sink &sink);
    [[nodiscard]] Result<QByteArray> read();
    /// Reads the next answer into `answer`, which keeps the output even if the command failed.
    [[nodiscard]] Result<void> readInto(QByteArray &answer);
    /// Runs `commands` with startInBackground(), and returns their output as one answer.
    [[nodiscard]] Result<QByteArray> ask(const QByteArray &commands);

    /// Returns whether the next answer has begun to arrive.
    [[nodiscard]] bool isAnswering() const { return !m_output.isEmpty(); }
    [[nodiscard]] bool hasStarted() const { return m_hasStarted; }
    /// Takes in what has happened to the connection since the last call.
    void poll() { m_loop.processEvents(); }
    /// Returns whether the connection or the shell has ended.
    [[nodiscard]] bool isLost() const { return m_ending.has_value(); }

private:
    [[nodiscard]] Result<void> send(const QByteArray &bytes);
    [[nodiscard]] Result<void> flushInput();
    [[nodiscard]] Result<void> readToMark(const Sink &sink);
    [[nodiscard]] Result<void> awaitEvents();
    [[nodiscard]] bool mustStop() const;

    const QByteArray m_mark;
    const std::optional<QDeadlineTimer> m_deadline;
    QEventLoop m_loop;
    QTimer m_heartbeat;
    PodProcess m_process;
    MarkFinder m_output;
    QByteArray m_input;
    QByteArray m_complaint;
    bool m_hasStarted = false;
    std::optional<Result<int>> m_ending;
};

} // namespace gpuperch::k8s
