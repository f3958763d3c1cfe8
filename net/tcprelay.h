#pragma once

#include "net/localstream.h"

#include <QTcpSocket>

namespace gpuperch::net {

/// Relays one accepted connection to a server and back, no faster than either side reads. It works on its parent's
/// thread, and deletes itself when the connection ends.
class TcpRelay : public QObject
{
    Q_OBJECT

public:
    TcpRelay(qintptr descriptor, const QString &host, quint16 port, QObject *parent);
    ~TcpRelay() override;

    /// See LocalStream::refuseOtherSites().
    void refuseOtherSites() { m_local.refuseOtherSites(); }

signals:
    void failed(QAbstractSocket::SocketError cause, const QString &message);

private:
    void pace();
    void passReply();

    LocalStream m_local;
    QTcpSocket m_remote;
    bool m_localFinished = false;
};

} // namespace gpuperch::net
