#include "net/localstream.h"

#include "platform/localpeer.h"
#include "platform/sockets.h"

#include <array>

namespace gpuperch::net {

LocalStream::LocalStream(qintptr descriptor, QObject *parent)
    : QObject(parent),
      m_descriptor(descriptor),
      m_readable(descriptor, QSocketNotifier::Read),
      m_writable(descriptor, QSocketNotifier::Write)
{
    disableSendDelay(descriptor);
    m_readable.setEnabled(false);
    m_writable.setEnabled(false);
    connect(&m_readable, &QSocketNotifier::activated, this, &LocalStream::read);
    connect(&m_writable, &QSocketNotifier::activated, this, [this] {
        flush();
        if (!isCongested())
            emit drained();
    });
}

LocalStream::~LocalStream()
{
    m_readable.setEnabled(false);
    m_writable.setEnabled(false);
    closeSocket(m_descriptor);
}

void LocalStream::setPaused(bool paused)
{
    m_readable.setEnabled(!paused && !m_peerFinished);
}

void LocalStream::write(QByteArrayView bytes)
{
    if (m_guard)
        m_guard->observe(bytes);
    if (isCongested()) {
        m_unsent.append(bytes);
        return;
    }
    // Most writes go out whole, and need no copy.
    const auto [outcome, size] = sendToSocket(m_descriptor, bytes);
    if (outcome == SocketTransfer::Failed) {
        emit broken();
        return;
    }
    m_unsent.append(bytes.sliced(size));
    m_writable.setEnabled(isCongested());
}

void LocalStream::finishSending()
{
    shutDownSending(m_descriptor);
}

void LocalStream::resetOnClose()
{
    resetSocketOnClose(m_descriptor);
}

bool LocalStream::hasPeerLeft() const
{
    return peerHasLeft(m_descriptor);
}

void LocalStream::read()
{
    std::array<char, 32 * 1024> buffer;
    const auto [outcome, size] = receiveFromSocket(m_descriptor, buffer);
    if (outcome == SocketTransfer::Moved) {
        pass({buffer.data(), size});
    } else if (outcome != SocketTransfer::WouldBlock) {
        m_peerFinished = true;
        m_readable.setEnabled(false);
        emit outcome == SocketTransfer::Ended ? peerFinishedSending() : broken();
    }
}

void LocalStream::pass(QByteArrayView bytes)
{
    if (!m_guard) {
        emit received(bytes);
        return;
    }
    if (const QByteArray admitted = m_guard->admit(bytes); !admitted.isEmpty())
        emit received(admitted);
    if (!m_guard->hasRefused())
        return;
    m_peerFinished = true;
    m_readable.setEnabled(false);
    if (const QByteArray reply = m_guard->refusal(); reply.isEmpty() || isCongested())
        resetOnClose();
    else
        write(reply);
    emit refused();
}

void LocalStream::flush()
{
    const auto [outcome, size] = sendToSocket(m_descriptor, m_unsent);
    const bool failed = outcome == SocketTransfer::Failed;
    m_unsent.remove(0, failed ? m_unsent.size() : size);
    m_writable.setEnabled(isCongested());
    if (failed)
        emit broken();
}

} // namespace gpuperch::net
