#pragma once

#include "k8s/api/apiclient.h"
#include "k8s/cache/watchgroup.h"
#include "k8s/rows/destination.h"
#include "k8s/streams/tunnel.h"
#include "net/networkthread.h"

namespace gpuperch::k8s {

/// Keeps a Tunnel pointed at a pod, by calling decide() whenever a store that the subclass watches changes. It is a
/// child of open()'s `owner` on the main thread; its Tunnel runs on the network thread. `client` and `cache` must
/// outlive it.
class TunnelForward : public Forward
{
public:
    /// Makes a subclass whose constructor takes the client, the cache and `goal`.
    template <typename Kind, typename Goal>
    [[nodiscard]] static Result<Forward *> open(ApiClient &client, Cache &cache, const Goal &goal, quint16 localPort,
                                                QObject *owner)
    {
        auto forward = std::make_unique<Kind>(client, cache, goal);
        return forward->listen(localPort).map([&]() -> Forward * {
            forward->setParent(owner);
            return forward.release();
        });
    }

    ~TunnelForward() override;

    [[nodiscard]] quint16 localPort() const override { return m_localPort; }
    void makePlainPipe() override;
    void findLogError(QObject *owner, std::function<void(const Error &)> found) override;
    void findEntry(QObject *owner, std::function<void(const QString &)> found) override;

protected:
    TunnelForward(ApiClient &client, Cache &cache);

    [[nodiscard]] virtual Destination decide() = 0;
    [[nodiscard]] ApiClient &client() const { return m_client; }
    [[nodiscard]] WatchGroup &watches() { return m_watches; }

private:
    [[nodiscard]] Result<void> listen(quint16 localPort);
    void reconsider();

    ApiClient &m_client;
    WatchGroup m_watches;
    net::Remote<Tunnel> m_tunnel;
    quint16 m_localPort = 0;
    PodPort m_target;
};

} // namespace gpuperch::k8s
