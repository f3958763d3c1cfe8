#pragma once

#include "base/result.h"
#include "net/spdy.h"

#include <QMap>
#include <QObject>

namespace gpuperch::net {
class WebSocket;
}

namespace gpuperch::k8s {

class ApiClient;

/// The part of a PodProcess that runs on the network thread. The PodProcess owns it, and it reads from the pod only
/// while the PodProcess keeps up. Its messages are those of the channel protocol, whichever protocol carries them.
class ProcessSocket : public QObject
{
    Q_OBJECT

public:
    /// A message's first byte.
    enum Channel : char { StandardInput, StandardOutput, StandardError, Status, Resize, Close = '\xff' };

    static constexpr qsizetype windowBytes = 1024 * 1024;

    explicit ProcessSocket(ApiClient &client) : m_client(client) {}

    void open(const QString &path, const QByteArray &protocol);
    /// Connects with SPDY. `channels` must be those that `path` asks for, and Status.
    void openSpdy(const QString &path, const QList<Channel> &channels);
    void send(const QByteArray &message);
    void acknowledge(qsizetype bytes);

signals:
    void opened();
    /// The connection could not be opened. Nothing has been started, so the other protocol may be tried.
    void refused(const gpuperch::Error &error);
    void received(const QByteArray &message);
    void sent(qsizetype bytes);
    void closed(const std::optional<gpuperch::Error> &error);

private:
    void use(net::WebSocket *socket);
    void openStreams(const QList<Channel> &channels);
    void readFrames(QByteArrayView bytes);
    void deliver(const QByteArray &message);
    void end(const std::optional<Error> &error);
    void reportSent();

    ApiClient &m_client;
    net::WebSocket *m_socket = nullptr;
    net::spdy::Reader m_reader;
    QMap<char, quint32> m_streams; ///< By channel; empty without SPDY.
    qsizetype m_acceptedStreams = 0;
    qsizetype m_unacknowledged = 0;
    qsizetype m_unreported = 0;
};

} // namespace gpuperch::k8s
