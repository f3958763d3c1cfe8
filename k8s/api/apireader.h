#pragma once

#include "base/json.h"
#include "k8s/api/resource.h"
#include "k8s/config/endpoint.h"
#include "net/http.h"

namespace gpuperch::net {
class WebSocket;
}

namespace gpuperch::k8s {

class Credentials;
struct RequestAuth;

struct Reply
{
    QByteArray body;
    QStringList warnings;

    [[nodiscard]] Json json() const;
};

/// Makes the requests to one API server that change nothing. Code that only reads is given this type, and so cannot
/// write; ApiClient adds the rest. Any thread may call it, and callbacks run on their owner's thread.
///
/// Paths are percent-encoded and may carry a query. A request is repeated only if the server has said that it did
/// nothing: it wants a new login, is too busy, or has moved the path. `network` must outlive the reader.
class ApiReader
{
public:
    ApiReader(net::NetworkThread &network, std::shared_ptr<Credentials> credentials);
    /// Creates a reader with Credentials of its own, which no other client shares.
    ApiReader(net::NetworkThread &network, const Endpoint &endpoint);

    void get(const QString &path, QObject *owner, Callback<Reply> done);
    /// Gets a page of a list, for a JsonParser. With `onProtobuf`, it asks for Protocol Buffers. If the server has them
    /// for this kind, they are streamed there and the reply has no body.
    void getPage(const QString &path, QObject *owner, net::ChunkHandler onProtobuf, Callback<Reply> done);
    /// Gets all `paths` concurrently. The replies are in the order of `paths`, which must not be empty.
    void getAll(const QStringList &paths, QObject *owner, std::function<void(const QList<Result<Reply>> &)> done);
    /// Hands the reply's body to `onChunk` as it arrives: see net::send().
    void stream(const QString &path, std::chrono::seconds timeout, QObject *owner, net::ChunkHandler onChunk,
                Callback<Reply> done);
    /// Works like stream(), but asks for Protocol Buffers. The server sends JSON if it has none for this kind.
    void streamCompact(const QString &path, std::chrono::seconds timeout, QObject *owner, net::ChunkHandler onChunk,
                       Callback<Reply> done);
    /// Asks who the user is or what they may do. `kind` is one of the SelfSubject reviews, which the server does not
    /// store.
    void review(const Resource &kind, const Json &fields, QObject *owner, Callback<Reply> done);

    /// Asks what the server would make of `object` if it were created in the collection at `path`.
    void dryRun(const QString &path, const Json &object, QObject *owner, Callback<Reply> done);

    /// Calls `onReplaced` whenever the kubeconfig makes this a client of another server, or of another user.
    void whenReplaced(QObject *owner, std::function<void()> onReplaced);
    [[nodiscard]] net::NetworkThread &network() const { return m_network; }
    [[nodiscard]] QUrl server() const;
    /// Returns whether new requests are waiting for a login, which in a browser may take minutes.
    [[nodiscard]] bool isSigningIn() const;

protected:
    void sendJson(const QByteArray &method, const QString &path, const Json &body, QObject *owner,
                  Callback<Reply> done);
    void openSocket(const net::Request &request, const QString &path, QObject *owner, Callback<net::WebSocket *> done);

private:
    struct Call;

    void send(const net::Request &request, const QString &path, QObject *owner, Callback<Reply> done,
              net::ChunkHandler onChunk = {});
    void attempt(const Call &call);
    void recover(Call call, const RequestAuth &auth, const net::Response &response);

    net::NetworkThread &m_network;
    const std::shared_ptr<Credentials> m_credentials;
};

/// Returns the object in a reply, or an empty one if there is none.
[[nodiscard]] Json objectIn(const Result<Reply> &reply);

} // namespace gpuperch::k8s
