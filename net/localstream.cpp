#include "net/localstream.h"

#include "net/localpeer.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace gpuperch::net {
namespace {

bool shouldRetry()
{
    return errno == EAGAIN || errno == EINTR;
}

} // namespace

LocalStream::LocalStream(qintptr descriptor, QObject *parent)
    : QObject(parent),
      m_descriptor(static_cast<int>(descriptor)),
      m_readable(descriptor, QSocketNotifier::Read),
      m_writable(descriptor, QSocketNotifier::Write)
{
    const int on = 1;
    setsockopt(m_descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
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
    ::close(m_descriptor);
}

void LocalStream::setPaused(bool paused)
{
    m_readable.setEnabled(!paused && !m_peerFinished);
}

void LocalStream::write(QByteArrayView bytes)
{
    if (m_guard)
        m_guard->observe(bytes);
    const bool wasCongested = isCongested();
    m_unsent.append(bytes);
    if (!wasCongested)
        flush();
}

void LocalStream::finishSending()
{
    shutdown(m_descriptor, SHUT_WR);
}

void LocalStream::resetOnClose()
{
    const linger immediately{.l_onoff = 1, .l_linger = 0};
    setsockopt(m_descriptor, SOL_SOCKET, SO_LINGER, &immediately, sizeof immediately);
}

bool LocalStream::hasPeerLeft() const
{
    return peerHasLeft(m_descriptor);
}

void LocalStream::read()
{
    std::array<char, 32 * 1024> buffer;
    const ssize_t size = recv(m_descriptor, buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (size > 0) {
        pass({buffer.data(), size});
    } else if (size == 0 || !shouldRetry()) {
        m_peerFinished = true;
        m_readable.setEnabled(false);
        emit size == 0 ? peerFinishedSending() : broken();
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
    const ssize_t size =
        ::send(m_descriptor, m_unsent.constData(), static_cast<size_t>(m_unsent.size()), MSG_DONTWAIT | MSG_NOSIGNAL);
    const bool failed = size < 0 && !shouldRetry();
    m_unsent.remove(0, failed ? m_unsent.size() : std::max<ssize_t>(size, 0));
    m_writable.setEnabled(isCongested());
    if (failed)
        emit broken();
}

} // namespace gpuperch::net
