#include "k8s/api/apireader.h"

#include "base/jsonlimits.h"
#include "k8s/api/apierror.h"
#include "k8s/config/credentials.h"
#include "net/networkthread.h"
#include "net/websocket.h"

namespace gpuperch::k8s {
namespace {

// Parsed, a value of two bytes takes dozens; simdjson, which reads the pages, needs fewer than Qt.
constexpr qsizetype maxReplyValues = 4'000'000;
constexpr qsizetype maxPageValues = 16'000'000;
constexpr auto protobufType = "application/vnd.kubernetes.protobuf";
constexpr auto protobufOffer = "Accept: application/vnd.kubernetes.protobuf, application/json";
constexpr int maxRepeats = 10;
// The first may only catch up with a renewal that is itself out of date by now.
constexpr int maxRenewals = 2;
constexpr int longestRetrySeconds = 30;

// Credentials go to the configured server and to no other, so only a redirect within it is followed.
std::optional<QUrl> movedWithin(const QUrl &url, const QByteArray &method, const net::Response &response)
{
    const bool keepsMethod = response.status == 307 || response.status == 308
                             || (method == "GET" && (response.status == 301 || response.status == 302));
    const QUrl target = url.resolved(QUrl::fromEncoded(response.headers.value("location")));
    const bool isWithin = target.matches(url, QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment);
    return keepsMethod && isWithin && target != url && target.path().startsWith(u'/') ? std::optional(target)
                                                                                      : std::nullopt;
}

std::optional<std::chrono::seconds> pauseAskedBy(const QByteArray &method, const net::Response &response)
{
    bool isGiven = false;
    const int seconds = response.headers.value("retry-after").toInt(&isGiven);
    // A write that was answered 503 may have happened.
    const bool isBusy = response.status == 429 || (response.status == 503 && method == "GET");
    return isBusy && isGiven && seconds >= 0 && seconds <= longestRetrySeconds
               ? std::optional(std::chrono::seconds(seconds))
               : std::nullopt;
}

Callback<Reply> withinLimits(Callback<Reply> done, qsizetype maxValues = maxReplyValues)
{
    return [maxValues, done = std::move(done)](const Result<Reply> &reply) {
        const bool mayExceed = reply && reply->body.size() > 2 * maxValues;
        if (const Result<void> checked = mayExceed ? checkJsonLimits(reply->body, maxValues) : Result<void>(); !checked)
            done(failure(
                {Error::Refused, Tr::tr("The cluster's reply cannot be read. %1").arg(checked.error().message)}));
        else
            done(reply);
    };
}

// Other parameters may hold a user's command, and so whatever secret is in that.
QString loggedPath(const QString &path)
{
    static const QStringList harmless{u"watch"_s,  u"labelSelector"_s, u"fieldSelector"_s,
                                      u"dryRun"_s, u"follow"_s,        u"container"_s};
    QStringList parameters = path.section(u'?', 1).split(u'&');
    parameters.removeIf([](const QString &parameter) { return !harmless.contains(parameter.section(u'=', 0, 0)); });
    return path.section(u'?', 0, 0)
           + (parameters.isEmpty() ? QString() : u'?' + QUrl::fromPercentEncoding(parameters.join(u'&').toUtf8()));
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

/// A request through all of its attempts.
struct ApiReader::Call
{
    net::Request request; ///< Without what a pass adds to it.
    QString path;
    QObject *owner = nullptr;
    /// Makes one attempt. It deals with a success, and hands anything else to the handler.
    std::function<void(const net::Request &, const RequestAuth &, const net::ResponseHandler &)> transmit;
    std::function<void(const Error &)> fail;
    bool isMoved = false; ///< The path came from a redirect, and includes the server's own.
    int repeats = 0;
    int renewals = 0;

    // With no Accept header: JSON is the server's default, and the kubelet refuses an upgrade that asks for it.
    [[nodiscard]] net::Request signedBy(const RequestAuth &auth) const
    {
        net::Request complete = request;
        const QUrl root = isMoved ? auth.server.adjusted(QUrl::RemovePath) : auth.server;
        complete.url = QUrl::fromEncoded(root.toEncoded() + path.toLatin1());
        complete.headers += QByteArrayList{"User-Agent: gpuperch"} + auth.headers;
        complete.route = auth.route;
        complete.logName = loggedPath(path);
        return complete;
    }
};

Json Reply::json() const
{
    return asObject(parseJson(body));
}

ApiReader::ApiReader(net::NetworkThread &network, std::shared_ptr<Credentials> credentials)
    : m_network(network), m_credentials(std::move(credentials))
{
}

ApiReader::ApiReader(net::NetworkThread &network, const Endpoint &endpoint)
    : ApiReader(network, std::make_shared<Credentials>(network, endpoint))
{
}

void ApiReader::get(const QString &path, QObject *owner, Callback<Reply> done)
{
    send({}, path, owner, withinLimits(std::move(done)));
}

void ApiReader::getPage(const QString &path, QObject *owner, net::ChunkHandler onProtobuf, Callback<Reply> done)
{
    const net::Request request =
        onProtobuf ? net::Request{.headers = {protobufOffer}, .streamedType = protobufType} : net::Request();
    send(request, path, owner, withinLimits(std::move(done), maxPageValues), std::move(onProtobuf));
}

void ApiReader::getAll(const QStringList &paths, QObject *owner, std::function<void(const QList<Result<Reply>> &)> done)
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

void ApiReader::review(const Resource &kind, const Json &fields, QObject *owner, Callback<Reply> done)
{
    Q_ASSERT(QLatin1StringView(kind.kind).startsWith("SelfSubject"_L1));
    sendJson("POST", kind.path(), kind.object(fields), owner, std::move(done));
}

void ApiReader::dryRun(const QString &path, const Json &object, QObject *owner, Callback<Reply> done)
{
    sendJson("POST", withQuery(path, "dryRun", u"All"_s), object, owner, std::move(done));
}

void ApiReader::stream(const QString &path, std::chrono::seconds timeout, QObject *owner, net::ChunkHandler onChunk,
                       Callback<Reply> done)
{
    send({.timeout = timeout}, path, owner, std::move(done), std::move(onChunk));
}

void ApiReader::streamCompact(const QString &path, std::chrono::seconds timeout, QObject *owner,
                              net::ChunkHandler onChunk, Callback<Reply> done)
{
    send({.headers = {protobufOffer}, .timeout = timeout}, path, owner, std::move(done), std::move(onChunk));
}

void ApiReader::openSocket(const net::Request &request, const QString &path, QObject *owner,
                           Callback<net::WebSocket *> done)
{
    const auto transmit = [this, owner, done](const net::Request &whole, const RequestAuth &auth,
                                              const net::ResponseHandler &onRefusal) {
        auto *socket = new net::WebSocket(m_network.multi(), whole, owner);
        const auto refusal =
            QObject::connect(socket, &net::WebSocket::closed, owner, [socket, onRefusal](const net::Response &ending) {
                socket->deleteLater();
                onRefusal(ending);
            });
        QObject::connect(socket, &net::WebSocket::opened, owner, [this, socket, refusal, auth, done] {
            QObject::disconnect(refusal);
            m_credentials->confirm(auth);
            done(socket);
        });
    };
    attempt({request, path, owner, transmit, [path, done = std::move(done)](const Error &error) {
                 done(failure(explainUpgradeRefusal(path, error)));
             }});
}

void ApiReader::whenReplaced(QObject *owner, std::function<void()> onReplaced)
{
    QObject::connect(m_credentials.get(), &Credentials::replaced, owner, std::move(onReplaced), Qt::QueuedConnection);
}

bool ApiReader::isSigningIn() const
{
    return m_credentials->isRenewing();
}

QUrl ApiReader::server() const
{
    return m_credentials->endpoint().server;
}

void ApiReader::sendJson(const QByteArray &method, const QString &path, const Json &body, QObject *owner,
                         Callback<Reply> done)
{
    send({.method = method,
          .headers = {method == "PATCH" ? "Content-Type: application/merge-patch+json"
                                        : "Content-Type: application/json"},
          .body = jsonBytes(asObject(body))},
         path, owner, withinLimits(std::move(done)));
}

void ApiReader::send(const net::Request &request, const QString &path, QObject *owner, Callback<Reply> done,
                     net::ChunkHandler onChunk)
{
    const auto transmit = [this, owner, done, onChunk = std::move(onChunk)](const net::Request &complete,
                                                                            const RequestAuth &auth,
                                                                            const net::ResponseHandler &onRefusal) {
        const auto onResponse = [this, auth, done, onRefusal](const net::Response &response) {
            if (response.succeeded()) {
                m_credentials->confirm(auth);
                done(replyFrom(response));
            } else {
                onRefusal(response);
            }
        };
        const net::ChunkHandler onPart = [this, auth, onChunk](const QByteArray &chunk) {
            if (chunk.isEmpty())
                m_credentials->confirm(auth);
            onChunk(chunk);
        };
        net::send(m_network, complete, owner, onResponse, onChunk ? onPart : nullptr);
    };
    attempt({request, path, owner, transmit, [done = std::move(done)](const Error &error) { done(failure(error)); }});
}

void ApiReader::attempt(const Call &call)
{
    m_credentials->obtain(call.owner, [this, call](const Result<RequestAuth> &auth) {
        if (auth)
            call.transmit(call.signedBy(*auth), *auth, std::bind_front(&ApiReader::recover, this, call, *auth));
        else
            call.fail(auth.error());
    });
}

void ApiReader::recover(Call call, const RequestAuth &auth, const net::Response &response)
{
    const bool mayRepeat = !response.failure && call.repeats++ < maxRepeats;
    const std::optional<QUrl> target = movedWithin(call.signedBy(auth).url, call.request.method, response);
    const std::optional<std::chrono::seconds> pause = pauseAskedBy(call.request.method, response);
    if (mayRepeat && response.status == 401 && call.renewals++ < maxRenewals && m_credentials->discard(auth)) {
        attempt(call);
    } else if (mayRepeat && target) {
        call.path = target->path(QUrl::FullyEncoded) + u'?' + target->query(QUrl::FullyEncoded);
        call.isMoved = true;
        attempt(call);
    } else if (mayRepeat && pause) {
        QTimer::singleShot(*pause, call.owner, [this, call] { attempt(call); });
    } else {
        call.fail(errorFrom(response, auth.server, auth.route.certificatePem));
    }
}

Json objectIn(const Result<Reply> &reply)
{
    return reply ? reply->json() : Json::object();
}

} // namespace gpuperch::k8s
