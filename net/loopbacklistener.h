#pragma once

#include "platform/localpeer.h"

#include <QObject>

class QTcpServer;

namespace gpuperch::net {

/// The environment variable that, set to 1, lets in every user of this computer.
inline constexpr auto otherUsersVariable = "GPUPERCH_ALLOW_OTHER_USERS";

/// Listens on one port of both 127.0.0.1 and ::1, so that "localhost" reaches it whichever way it resolves. It accepts
/// connections only from this user, and works on its owner's thread.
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
    /// Emitted after a peer's connection has been reset without being read.
    void refused(const gpuperch::LocalPeer &peer);

private:
    bool listenOnBoth(quint16 port);
    void admit(qintptr descriptor);

    const bool m_admitsAll = qgetenv(otherUsersVariable) == "1";
    QTcpServer *m_ipv4;
    QTcpServer *m_ipv6;
    QString m_errorString;
};

} // namespace gpuperch::net
