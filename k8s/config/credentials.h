#pragma once

#include "k8s/config/endpoint.h"
#include "k8s/config/filewatch.h"
#include "k8s/config/identity.h"
#include "models/domain/loginactivity.h"

#include <QDeadlineTimer>
#include <QMutex>

namespace gpuperch::net {
class NetworkThread;
}

namespace gpuperch::k8s {

/// The address, route and headers that one request needs to reach the server and authenticate.
struct RequestAuth
{
    QUrl server;
    net::Route route;
    QByteArrayList headers;
    int serial = 0; ///< Tells one identity from the next.

    bool operator==(const RequestAuth &) const = default;
};

/// Supplies a current RequestAuth for every request to one context, and follows changes to its kubeconfig. The
/// context's clients share ownership of it. Callers on any thread share one renewal, which runs on this object's
/// thread.
class Credentials : public QObject
{
    Q_OBJECT

public:
    /// `activity` must outlive this object. Without one, a slow login is not shown to the user.
    Credentials(net::NetworkThread &network, const Endpoint &endpoint, LoginActivity *activity = nullptr);

    void obtain(QObject *owner, Callback<RequestAuth> done);
    /// Records that the server accepted `auth`.
    void confirm(const RequestAuth &auth);
    /// Records that the server refused `auth`. Returns whether calling obtain() again might produce a better one.
    bool discard(const RequestAuth &auth);
    /// Lets a failed login run again at once, when the user asks to retry. Call it on this object's thread.
    void retry();

    [[nodiscard]] Endpoint endpoint() const;
    [[nodiscard]] bool isRenewing() const;

signals:
    /// The context now stands for another server, route or user, so what was read from it no longer holds.
    void replaced();
    void renewed(const gpuperch::Result<gpuperch::k8s::RequestAuth> &auth);

private:
    [[nodiscard]] RequestAuth currentAuth() const;
    void adopt(const Endpoint &endpoint);
    void reread();
    void renew();
    [[nodiscard]] Result<Identity> adoptTokens(Identity identity, const OidcProvider &refreshed);
    void publish(const Result<Identity> &identity);

    net::NetworkThread &m_network;
    LoginActivity m_unseenActivity;
    LoginActivity &m_activity;

    // Written under the lock; the endpoint only on this object's thread, which therefore reads it without.
    mutable QMutex m_mutex;
    Endpoint m_endpoint;
    Identity m_identity;
    int m_serial = 0;
    bool m_isRenewing = false;
    bool m_wasRefused = false; ///< No RequestAuth has been accepted since one was refused.
    std::optional<Error> m_failure;
    int m_failures = 0;
    QDeadlineTimer m_pause; ///< Until it expires, a failure or a second refusal is final.

    std::unique_ptr<QObject> m_renewal;
    FileWatch m_files;
};

} // namespace gpuperch::k8s
