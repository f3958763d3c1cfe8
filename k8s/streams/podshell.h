#pragma once

#include "k8s/api/apiclient.h"
#include "k8s/streams/podprocess.h"

#include <QEventLoop>

namespace gpuperch::k8s {

/// One `sh` in a pod, which runs scripts until this is destroyed and then ends whatever it has started. Its calls
/// block, and run the thread's events, so it is for a thread of its own. They return soon after that thread is asked to
/// stop.
///
/// No end of a stream is trusted: each answer ends in a mark. Scripts have two functions. `answer COMMAND...` runs one
/// and makes an answer of its output, status and complaints. `take` copies what write() sends to its output.
class PodShell
{
public:
    using Sink = std::function<Result<void>(const QByteArray &)>;

    /// With a `deadline`, calls give up then, and not when the thread is asked to stop.
    PodShell(ApiClient &client, const PodContainer &place, std::optional<QDeadlineTimer> deadline = {});

    /// Starts a script that runs to its end even if this side goes. The next one may follow at once.
    [[nodiscard]] Result<void> start(const QByteArray &script);
    /// Starts a script that takes no input and may give much, so that the shell still notices if this side goes.
    /// The next one must wait for its last answer.
    [[nodiscard]] Result<void> startAside(const QByteArray &script);
    /// Feeds `take`, until endInput().
    [[nodiscard]] Result<void> write(QByteArrayView bytes);
    [[nodiscard]] Result<void> endInput();

    /// Passes the next answer to `sink`. A command that failed gives Error::Refused, and then the shell can go on.
    [[nodiscard]] Result<void> read(const Sink &sink);
    [[nodiscard]] Result<QByteArray> read();
    /// Keeps the output even of a command that failed.
    [[nodiscard]] Result<void> readInto(QByteArray &answer);
    /// Runs commands aside, for one answer.
    [[nodiscard]] Result<QByteArray> ask(const QByteArray &commands);

    /// Whether the next answer has begun to come.
    [[nodiscard]] bool isAnswering() const { return !m_output.isEmpty(); }
    [[nodiscard]] bool hasStarted() const { return m_hasStarted; }
    /// Whether the connection or the shell has ended.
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

/// Any bytes but NUL as one word of a script.
[[nodiscard]] QByteArray shellWord(QByteArray bytes);
/// Lines of a function that run `command WORD... last` on all `words`, and return at the first failure.
[[nodiscard]] QByteArray shellCalls(const QByteArray &command, const QByteArrayList &words,
                                    const QByteArray &last = {});

} // namespace gpuperch::k8s
