#pragma once

#include "k8s/streams/markfinder.h"
#include "models/domain/remoteprocess.h"
#include "net/networkthread.h"

#include <QTimer>

namespace gpuperch::k8s {

class ApiClient;
class ProcessSocket;

struct PodContainer
{
    QString nameSpace;
    QString pod;
    QString container;
    QString runDir; ///< Where its commands are to start, if it is a run's main container.
};

/// An exec or attach in a container. It works on any thread that has an event loop, and reports an exit status only
/// after all output. Its parent or creator owns it, and `client` must outlive it.
///
/// That holds where the node itself sends the status, behind the output: in version 4 of the channel protocol, and in
/// SPDY. Version 5 is translated by the API server, which reports success when it loses the node. A command with input
/// takes SPDY, since version 4 cannot end that input, and the node unmasks a WebSocket's slowly. Where SPDY is refused
/// and the input must end, it takes version 5, and `sh` marks the end of its output. Anything else takes version 4, or
/// SPDY if the role has only the verb create.
class PodProcess final : public RemoteProcess
{
    Q_OBJECT

public:
    using Input = Execution::Input;
    enum class InputEnd { ByCloseInput, WithConnection };

    /// With no `command`, it attaches to the container's own process.
    PodProcess(ApiClient &client, const PodContainer &place, const QStringList &command, Input input,
               QObject *parent = nullptr, InputEnd inputEnd = InputEnd::ByCloseInput);
    ~PodProcess() override;

    void write(const QByteArray &bytes) override;
    void closeInput() override;
    void resize(QSize characters) override;
    void setPaused(bool isPaused) override;
    [[nodiscard]] bool isCongested() const override;

private:
    struct MarkedOutput
    {
        MarkFinder finder;
        bool isWhole = false;
    };

    void openMarked(const QString &path, const QStringList &command);
    void send(const QByteArray &message);
    void take(const QByteArray &message);
    void give(char channel, const QByteArray &bytes);
    void giveKeptBack();
    [[nodiscard]] Result<int> exitStatus() const;

    ApiClient &m_client;
    net::Remote<ProcessSocket> m_socket;
    qsizetype m_unsent = 0;
    qsizetype m_unacknowledged = 0;
    bool m_isPaused = false;
    std::optional<Error> m_refusal;
    QByteArray m_status;
    std::map<char, MarkedOutput> m_marked; ///< The output by channel; used only in version 5.
    QTimer m_markPatience;
};

} // namespace gpuperch::k8s
