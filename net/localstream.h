#pragma once

#include "net/requestguard.h"

#include <QObject>
#include <QSocketNotifier>

#include <optional>

namespace gpuperch::net {

/// An accepted TCP connection that is read only on demand and can still be written after its peer has finished
/// sending. QTcpSocket does neither.
class LocalStream : public QObject
{
    Q_OBJECT

public:
    /// Takes ownership of a non-blocking socket. Starts paused.
    explicit LocalStream(qintptr descriptor, QObject *parent = nullptr);
    ~LocalStream() override;

    /// Puts a RequestGuard before received(). Only before anything has been read.
    void refuseOtherSites() { m_guard.emplace(); }
    void setPaused(bool paused);
    void write(QByteArrayView bytes);
    /// True from when the peer falls behind until drained().
    [[nodiscard]] bool isCongested() const { return !m_unsent.isEmpty(); }
    /// Tells the peer that all has been written. Not while it is congested.
    void finishSending();
    /// Makes the coming close a reset, so that the peer cannot take a cut-off reply for a whole one.
    void resetOnClose();
    /// After peerFinishedSending(): whether it is known to read no more either.
    [[nodiscard]] bool hasPeerLeft() const;

signals:
    /// `bytes` is valid only during the call.
    void received(QByteArrayView bytes);
    void drained();
    void peerFinishedSending();
    void broken();
    /// The guard has turned a request away. Nothing more is read, and the stream is to be destroyed.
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
