#pragma once

#include "net/requestguard.h"

#include <QObject>
#include <QSocketNotifier>

#include <optional>

namespace gpuperch::net {

/// An accepted TCP connection that is read only on demand and can still be written after its peer has finished sending.
/// QTcpSocket does neither. It works on its owner's thread.
class LocalStream : public QObject
{
    Q_OBJECT

public:
    /// Takes ownership of a non-blocking socket. Starts paused.
    explicit LocalStream(qintptr descriptor, QObject *parent = nullptr);
    ~LocalStream() override;

    /// Filters the input through a RequestGuard before received(). Call it before anything has been read.
    void refuseOtherSites() { m_guard.emplace(); }
    void setPaused(bool paused);
    void write(QByteArrayView bytes);
    /// Returns true from when the peer falls behind until drained() is emitted.
    [[nodiscard]] bool isCongested() const { return !m_unsent.isEmpty(); }
    /// Tells the peer that everything has been written. Do not call it while isCongested().
    void finishSending();
    /// Makes closing send a TCP reset, so that the peer cannot mistake a truncated reply for a whole one.
    void resetOnClose();
    /// Returns whether the peer is known to have stopped reading too. Call it after peerFinishedSending().
    [[nodiscard]] bool hasPeerLeft() const;

signals:
    /// `bytes` is valid only during the call.
    void received(QByteArrayView bytes);
    void drained();
    void peerFinishedSending();
    void broken();
    /// Emitted when the guard rejects a request. Nothing more is read, and the owner should destroy the stream.
    void refused();

private:
    void read();
    void pass(QByteArrayView bytes);
    void flush();

    qintptr m_descriptor;
    QSocketNotifier m_readable;
    QSocketNotifier m_writable;
    QByteArray m_unsent;
    std::optional<RequestGuard> m_guard;
    bool m_peerFinished = false;
};

} // namespace gpuperch::net
