#pragma once

#include <QObject>

class QTcpServer;

namespace gpuperch::net {

/// Listens on one port of both 127.0.0.1 and ::1, so that "localhost" reaches it whichever way it resolves.
class LoopbackListener : public QObject
{
    Q_OBJECT

public:
    explicit LoopbackListener(QObject *parent = nullptr);

    /// Port 0 picks a free one. A computer without IPv6 gets 127.0.0.1 alone.
    [[nodiscard]] bool listen(quint16 port);
    [[nodiscard]] quint16 port() const;
    [[nodiscard]] QString errorString() const { return m_errorString; }

signals:
    /// The receiver owns the socket.
    void accepted(qintptr descriptor);

private:
    bool listenOnBoth(quint16 port);

    QTcpServer *m_ipv4;
    QTcpServer *m_ipv6;
    QString m_errorString;
};

} // namespace gpuperch::net
