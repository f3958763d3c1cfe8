#include "k8s/api/apiclient.h"

#include "k8s/api/apierror.h"

#include <QJsonDocument>

namespace gpuperch::k8s {
namespace {

net::Request signedBy(const Identity &identity, net::Request request)
{
    if (!identity.authorization.isEmpty())
        request.headers.append("Authorization: " + identity.authorization);
    request.route.certificatePem = identity.certificatePem;
    request.route.keyPem = identity.keyPem;
    return request;
}

Reply replyFrom(const net::Response &response)
{
    Reply reply{response.body};
    // Each is: 299 - "text"
    for (const QByteArray &warning : response.headers.values("warning"))
        reply.warnings.prepend(QString::fromUtf8(warning).section(u'"', 1, -2).replace(uR"(\")"_s, u"\""_s));
    return reply;
}

} // namespace

QJsonObject Reply::json() const
{
    return QJsonDocument::fromJson(body).object();
}

ApiClient::ApiClient(net::NetworkThread &network, Endpoint endpoint)
    : m_network(network), m_endpoint(std::move(endpoint)), m_credentials(m_endpoint)
{
}

void ApiClient::get(const QString &path, QObject *owner, Callback<Reply> done)
{
    send(requestFor(path), owner, std::move(done));
}

void ApiClient::getAll(const QStringList &paths, QObject *owner, std::function<void(const QList<Result<Reply>> &)> done)
{
    struct Gathering
    {
        QList<Result<Reply>> replies;
        qsizetype outstanding;
        std::function<void(const QList<Result<Reply>> &)> done;
    };
    const auto gathering =
        std::make_shared<Gathering>(QList<Result<Reply>>(paths.size()), paths.size(), std::move(done));
    for (qsizetype index = 0; index < paths.size(); ++index) {
        get(paths[index], owner, [gathering, index](const Result<Reply> &reply) {
            gathering->replies[index] = reply;
            if (--gathering->outstanding == 0)
                gathering->done(gathering->replies);
        });
    }
}

void ApiClient::post(const QString &path, const QJsonObject &body, QObject *owner, Callback<Reply> done)
{
    write("POST", path, body, owner, std::move(done));
}

void ApiClient::mergePatch(const QString &path, const QJsonObject &patch, QObject *owner, Callback<Reply> done)
{
    write("PATCH", path, patch, owner, std::move(done));
}

void ApiClient::remove(const QString &path, const QString &uid, QObject *owner, Callback<Reply> done)
{
    // By default a deleted Job leaves its pods running, and holding their GPUs.
    QJsonObject options{{u"propagationPolicy"_s, u"Background"_s}};
    if (!uid.isEmpty())
        options["preconditions"_L1] = QJsonObject{{u"uid"_s, uid}};
    write("DELETE", path, options, owner, std::move(done));
}

void ApiClient::stream(const QString &path, std::chrono::seconds timeout, QObject *owner, net::ChunkHandler onChunk,
                       Callback<Reply> done)
{
    net::Request request = requestFor(path);
    request.timeout = timeout;
    send(request, owner, std::move(done), std::move(onChunk));
}

void ApiClient::authorize(const QString &path, QObject *owner, Callback<net::Request> done)
{
    m_credentials.obtain(owner, [request = requestFor(path), done = std::move(done)](const Result<Identity> &identity) {
        done(identity.map([&request](const Identity &current) { return signedBy(current, request); }));
    });
}

// With no Accept header: JSON is the server's default, and the kubelet refuses an upgrade that asks for it.
net::Request ApiClient::requestFor(const QString &path) const
{
    return {.url = QUrl::fromEncoded(m_endpoint.server.toEncoded() + path.toLatin1()),
            .headers = QByteArrayList{"User-Agent: gpuperch"} + m_endpoint.headers,
            .route = m_endpoint.route};
}

void ApiClient::write(const QByteArray &method, const QString &path, const QJsonObject &body, QObject *owner,
                      Callback<Reply> done)
{
    net::Request request = requestFor(path);
    request.method = method;
    request.body = QJsonDocument(body).toJson(QJsonDocument::Compact);
    request.headers.append(method == "PATCH" ? "Content-Type: application/merge-patch+json"
                                             : "Content-Type: application/json");
    send(request, owner, std::move(done));
}

void ApiClient::send(const net::Request &request, QObject *owner, Callback<Reply> done, net::ChunkHandler onChunk,
                     bool mayRenew)
{
    m_credentials.obtain(owner, [this, request, owner, mayRenew, done = std::move(done),
                                 onChunk = std::move(onChunk)](const Result<Identity> &identity) {
        if (!identity) {
            done(failure(identity.error()));
            return;
        }
        const auto onResponse = [=, this](const net::Response &response) {
            if (response.succeeded())
                done(replyFrom(response));
            // The server did nothing with a request that it answered 401, so even a write may be sent again.
            else if (response.status == 401 && mayRenew && m_credentials.discard(*identity))
                send(request, owner, done, onChunk, false);
            else
                done(failure(errorFrom(response, m_endpoint.server)));
        };
        net::send(m_network, signedBy(*identity, request), owner, onResponse, onChunk);
    });
}

QJsonObject objectIn(const Result<Reply> &reply)
{
    return reply ? reply->json() : QJsonObject();
}

Callback<Reply> outcomeTo(Callback<void> done)
{
    return [done = std::move(done)](const Result<Reply> &reply) { done(reply.map([](const Reply &) {})); };
}

} // namespace gpuperch::k8s
