#pragma once

#include "net/localstream.h"

#include <QTcpSocket>

namespace gpuperch::net {

/// Carries one accepted connection to a server and back, no faster than either reads. It deletes itself at the end.
class TcpRelay : public QObject
{
    Q_OBJECT

public:
    TcpRelay(qintptr descriptor, const QString &host, quint16 port, QObject *parent);
    ~TcpRelay() override;

    /// As LocalStream's.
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
