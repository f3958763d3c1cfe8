#pragma once

#include "models/domain/forward.h"
#include "models/domain/job.h"
#include "net/loopbacklistener.h"

#include <QDeadlineTimer>

namespace gpuperch::yarn {

class RestClient;
struct Application;

/// Forwards a local port straight to a container, since YARN has no tunnel. The local port keeps a tab's address the
/// same while the container moves, and needs no Registry DNS on this computer. It works on the main thread and belongs
/// to `owner`; `client` must outlive it.
class ServiceForward final : public Forward
{
public:
    using Forward::Forward;

    /// Forwards to a port of the job, or to its TensorBoard if `remotePort` is 0.
    static Result<Forward *> toJob(RestClient &client, const JobRef &job, quint16 localPort, quint16 remotePort,
                                   QObject *owner);
    static Result<Forward *> toAddress(RestClient &client, const QString &address, QObject *owner);

    [[nodiscard]] quint16 localPort() const override { return m_listener.port(); }
    void makePlainPipe() override { m_isPlainPipe = true; }
    void findLogError(QObject *, std::function<void(const Error &)>) override {}
    void findEntry(QObject *owner, std::function<void(const QString &)> found) override;

private:
    static Result<ServiceForward *> listen(RestClient &client, quint16 localPort, QObject *owner);
    [[nodiscard]] ForwardStatus aimAt(const Application &application, quint16 remotePort);
    void relay(qintptr descriptor);

    net::LoopbackListener m_listener;
    QString m_address; ///< HOST:PORT, or empty while there is nothing to connect to.
    bool m_isPlainPipe = false;
    bool m_wasOpen = false;
    QDeadlineTimer m_nextLookUp; ///< Until it expires, a failed connection does not trigger a new address look-up.
};

} // namespace gpuperch::yarn
