#pragma once

#include "k8s/api/mirrors.h"
#include "k8s/forward/destination.h"
#include "net/networkthread.h"

namespace gpuperch::k8s {

/// Keeps a Tunnel pointed at a pod, by deciding anew at every change of what a subclass watches.
class TunnelForward : public Forward
{
public:
    /// Makes a subclass whose constructor takes the client and `goal`.
    template <typename Kind, typename Goal>
    [[nodiscard]] static Result<Forward *> open(ApiClient &client, const Goal &goal, quint16 localPort, QObject *owner)
    {
        auto forward = std::make_unique<Kind>(client, goal);
        return forward->listen(localPort).map([&]() -> Forward * {
            forward->setParent(owner);
            return forward.release();
        });
    }

    ~TunnelForward() override;

    [[nodiscard]] quint16 localPort() const override { return m_localPort; }
    void makePlainPipe() override;
    void findComplaint(QObject *owner, std::function<void(const Error &)> found) override;
    void findEntry(QObject *owner, std::function<void(const QString &)> found) override;

protected:
    explicit TunnelForward(ApiClient &client);

    [[nodiscard]] virtual Destination decide() = 0;
    [[nodiscard]] ApiClient &client() const { return m_client; }
    [[nodiscard]] Mirrors &mirrors() { return m_mirrors; }

private:
    [[nodiscard]] Result<void> listen(quint16 localPort);
    void reconsider();

    ApiClient &m_client;
    Mirrors m_mirrors;
    net::Remote<Tunnel> m_tunnel;
    quint16 m_localPort = 0;
    PodPort m_target;
};

} // namespace gpuperch::k8s
