#pragma once

#include "k8s/config/endpoint.h"
#include "net/http.h"

#include <QJsonObject>

namespace gpuperch::net {
class WebSocket;
}

namespace gpuperch::k8s {

class Credentials;
struct Pass;

struct Reply
{
    QByteArray body;
    QStringList warnings;

    [[nodiscard]] QJsonObject json() const;
};

/// Authenticated requests to one API server. Any thread may call it; callbacks run on their owner's thread.
/// Paths are percent-encoded and may carry a query. A request is repeated only if the server has said that it did
/// nothing: it wants a new login, is too busy, or has moved the path.
class ApiClient
{
public:
    ApiClient(net::NetworkThread &network, std::shared_ptr<Credentials> credentials);
    /// With credentials of its own.
    ApiClient(net::NetworkThread &network, const Endpoint &endpoint);

    void get(const QString &path, QObject *owner, Callback<Reply> done);
    /// For a JsonParser, which needs no limit on values. One that `isCompact` may be Protocol Buffers: see asJson().
    void getPage(const QString &path, bool isCompact, QObject *owner, Callback<Reply> done);
    /// Side by side; the replies are in the order of `paths`, of which there must be some.
    void getAll(const QStringList &paths, QObject *owner, std::function<void(const QList<Result<Reply>> &)> done);
    void post(const QString &path, const QJsonObject &body, QObject *owner, Callback<Reply> done);
    void mergePatch(const QString &path, const QJsonObject &patch, QObject *owner, Callback<Reply> done);
    /// Dependents go too. With a `uid`, only that very object is removed.
    void remove(const QString &path, const QString &uid, QObject *owner, Callback<Reply> done);
    /// As net::send() with a chunk handler.
    void stream(const QString &path, std::chrono::seconds timeout, QObject *owner, net::ChunkHandler onChunk,
                Callback<Reply> done);
    /// Opens a WebSocket to a pod's subresource, as a child of `owner`, which lives on the network thread. `done` runs
    /// before the first message. A refusal names the right that is missing.
    void upgrade(const QString &path, const QByteArray &protocols, QObject *owner, Callback<net::WebSocket *> done);
    /// Likewise for a SPDY connection, which takes the verb create and which some proxies do not pass.
    void upgradeToSpdy(const QString &path, const QByteArray &protocol, QObject *owner,
                       Callback<net::WebSocket *> done);

    /// Calls `onReplaced` whenever the kubeconfig makes this a client of another server, or of another user.
    void whenReplaced(QObject *owner, std::function<void()> onReplaced);
    [[nodiscard]] net::NetworkThread &network() const { return m_network; }
    [[nodiscard]] QUrl server() const;
    /// New requests are waiting for a login, which in a browser may take minutes.
    [[nodiscard]] bool isSigningIn() const;

private:
    struct Call;

    void write(const QByteArray &method, const QString &path, const QJsonObject &body, QObject *owner,
               Callback<Reply> done);
    void send(const net::Request &request, const QString &path, QObject *owner, Callback<Reply> done,
              net::ChunkHandler onChunk = {});
    void openSocket(const net::Request &request, const QString &path, QObject *owner, Callback<net::WebSocket *> done);
    void attempt(const Call &call);
    void recover(Call call, const Pass &pass, const net::Response &response);

    net::NetworkThread &m_network;
    const std::shared_ptr<Credentials> m_credentials;
};

/// The object in a reply; empty if there is none.
[[nodiscard]] QJsonObject objectIn(const Result<Reply> &reply);
/// Passes on only whether a request succeeded.
[[nodiscard]] Callback<Reply> outcomeTo(Callback<void> done);

} // namespace gpuperch::k8s
