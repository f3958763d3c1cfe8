#include "net/tcprelay.h"

#include <QNetworkProxy>

namespace gpuperch::net {
namespace {

constexpr qint64 windowBytes = 256 * 1024;

} // namespace

TcpRelay::TcpRelay(qintptr descriptor, const QString &host, quint16 port, QObject *parent)
    : QObject(parent), m_local(descriptor)
{
    connect(&m_local, &LocalStream::received, this, [this](QByteArrayView bytes) {
        m_remote.write(bytes.data(), bytes.size());
        pace();
    });
    connect(&m_local, &LocalStream::drained, this, &TcpRelay::passReply);
    connect(&m_local, &LocalStream::peerFinishedSending, this, [this] {
        m_localFinished = true;
        pace();
    });
    connect(&m_local, &LocalStream::refused, this, &QObject::deleteLater);
    connect(&m_local, &LocalStream::broken, this, &QObject::deleteLater);

    connect(&m_remote, &QTcpSocket::connected, this, &TcpRelay::pace);
    connect(&m_remote, &QTcpSocket::bytesWritten, this, &TcpRelay::pace);
    connect(&m_remote, &QTcpSocket::readyRead, this, &TcpRelay::passReply);
    connect(&m_remote, &QTcpSocket::disconnected, this, &TcpRelay::passReply);
    connect(&m_remote, &QTcpSocket::errorOccurred, this, [this](QAbstractSocket::SocketError cause) {
        if (cause == QAbstractSocket::RemoteHostClosedError)
            return;
        m_local.resetOnClose();
        deleteLater();
        emit failed(cause, m_remote.errorString());
    });
    m_remote.setProxy(QNetworkProxy::NoProxy);
    m_remote.setReadBufferSize(windowBytes);
    // Later, so that even an immediate failure finds its receiver connected.
    QMetaObject::invokeMethod(this, [this, host, port] { m_remote.connectToHost(host, port); }, Qt::QueuedConnection);
}

TcpRelay::~TcpRelay()
{
    // A socket signals while it is destroyed.
    m_remote.disconnect(this);
}

void TcpRelay::pace()
{
    m_local.setPaused(m_remote.bytesToWrite() > windowBytes);
    // QTcpSocket can close only both directions, which would cut off the reply.
    if (m_localFinished && m_remote.bytesToWrite() == 0)
        shutdown(static_cast<int>(m_remote.socketDescriptor()), SHUT_WR);
}

void TcpRelay::passReply()
{
    if (!m_local.isCongested() && m_remote.bytesAvailable() > 0)
        m_local.write(m_remote.readAll());
    if (!m_local.isCongested() && m_remote.state() == QAbstractSocket::UnconnectedState)
        deleteLater();
}

} // namespace gpuperch::net
