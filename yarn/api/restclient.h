#pragma once

#include "base/json.h"
#include "net/request.h"
#include "yarn/api/address.h"

namespace gpuperch::net {
class NetworkThread;
}

namespace gpuperch::yarn {

/// Sends requests to the active ResourceManager and to NodeManagers, logged in as each of them demands. It follows no
/// redirect: when a standby redirects, it tries the other managers that the user named. An error's `detail` has the
/// server's own words. The cluster owns it and uses it on the main thread; `network` must outlive it.
class RestClient
{
public:
    RestClient(net::NetworkThread &network, Address address);

    /// `path` must already be percent-encoded, and may have a query.
    void get(const QString &path, QObject *owner, const Callback<Json> &done);
    void send(const QByteArray &method, const QString &path, const Json &body, QObject *owner,
              const Callback<Json> &done);
    void getFromNode(const QUrl &node, const QString &path, QObject *owner, const Callback<QByteArray> &done);

    /// Fetches the user's name as it appears in Application::user. The server is asked only once.
    void fetchUser(QObject *owner, const Callback<QString> &done);
    [[nodiscard]] QUrl activeManager() const { return m_address.managers[m_active]; }
    [[nodiscard]] bool usesKerberos() const { return m_usesKerberos; }
    [[nodiscard]] net::NetworkThread &network() const { return m_network; }

private:
    struct Call;

    void tryManager(const Call &call, qsizetype index);
    void exchange(net::Request request, QObject *owner, const std::function<void(const net::Response &)> &done);
    [[nodiscard]] QUrl urlOn(const QUrl &server, const QString &path) const;

    net::NetworkThread &m_network;
    const Address m_address;
    const QString m_claimedUser;
    QString m_user;
    qsizetype m_active = 0;
    bool m_usesKerberos = false;
    QHash<QString, QByteArray> m_cookies; ///< By host and port. They spare a Kerberos login at every request.
};

[[nodiscard]] Result<Json> parseReply(const QByteArray &body);
[[nodiscard]] QString servicePath(const QString &name);
[[nodiscard]] QString applicationPath(const QString &id);

} // namespace gpuperch::yarn
