#pragma once

#include "k8s/config/credentials.h"
#include "net/http.h"

#include <QJsonObject>

namespace gpuperch::k8s {

struct Reply
{
    QByteArray body;
    QStringList warnings;

    [[nodiscard]] QJsonObject json() const;
};

/// Authenticated requests to one API server. Any thread may call it; callbacks run on their owner's thread.
/// Paths are percent-encoded and may carry a query.
class ApiClient
{
public:
    ApiClient(net::NetworkThread &network, Endpoint endpoint);

    void get(const QString &path, QObject *owner, Callback<Reply> done);
    /// Side by side; the replies are in the order of `paths`, of which there must be some.
    void getAll(const QStringList &paths, QObject *owner, std::function<void(const QList<Result<Reply>> &)> done);
    void post(const QString &path, const QJsonObject &body, QObject *owner, Callback<Reply> done);
    void mergePatch(const QString &path, const QJsonObject &patch, QObject *owner, Callback<Reply> done);
    /// Dependents go too. With a `uid`, only that very object is removed.
    void remove(const QString &path, const QString &uid, QObject *owner, Callback<Reply> done);
    /// As net::send() with a chunk handler.
    void stream(const QString &path, std::chrono::seconds timeout, QObject *owner, net::ChunkHandler onChunk,
                Callback<Reply> done);
    /// A request with current credentials, for the caller to upgrade to a WebSocket.
    void authorize(const QString &path, QObject *owner, Callback<net::Request> done);

    [[nodiscard]] net::NetworkThread &network() const { return m_network; }
    [[nodiscard]] const QUrl &server() const { return m_endpoint.server; }

private:
    [[nodiscard]] net::Request requestFor(const QString &path) const;
    void write(const QByteArray &method, const QString &path, const QJsonObject &body, QObject *owner,
               Callback<Reply> done);
    void send(const net::Request &request, QObject *owner, Callback<Reply> done, net::ChunkHandler onChunk = {},
              bool mayRenew = true);

    net::NetworkThread &m_network;
    const Endpoint m_endpoint;
    Credentials m_credentials;
};

/// The object in a reply; empty if there is none.
[[nodiscard]] QJsonObject objectIn(const Result<Reply> &reply);
/// Passes on only whether a request succeeded.
[[nodiscard]] Callback<Reply> outcomeTo(Callback<void> done);

} // namespace gpuperch::k8s
