#include "yarn/api/restclient.h"

#include "base/jsonlimits.h"
#include "net/http.h"
#include "platform/localuser.h"

#include <QTimer>

namespace gpuperch::yarn {

namespace {

// About 30,000 finished applications.
constexpr qsizetype maxReplyValues = 3'000'000;

bool standsBy(const net::Response &response)
{
    return response.status == 307 || response.body.startsWith("This is standby RM")
           || response.body.startsWith("Can not find any active RM");
}

bool wasNeverSent(const net::Failure &failure)
{
    return failure.kind != net::Failure::Timeout && failure.kind != net::Failure::Dropped
           && failure.kind != net::Failure::TooLarge;
}

bool demandsKerberos(const net::Response &response)
{
    return response.status == 401 && response.headers.value("www-authenticate").startsWith("Negotiate");
}

Error standbyError(const QUrl &manager, const net::Response &response)
{
    const QUrl active = QUrl::fromEncoded(response.headers.value("location"));
    if (active.host().isEmpty())
        return {Error::Unreachable, Tr::tr("The ResourceManager at %1 stands by, and knows no active one. Try again "
                                           "soon, or tell an admin.")
                                        .arg(manager.toString())};
    return {
        Error::Unreachable,
        Tr::tr("The ResourceManager at %1 stands by, and says that %2 is active. Give both URLs, separated by a comma.")
            .arg(manager.toString(), active.toString(QUrl::RemoveUserInfo | QUrl::RemovePath | QUrl::RemoveQuery))};
}

Error errorFrom(const QUrl &server, const net::Response &response)
{
    const QString where = server.authority();
    if (const std::optional<net::Failure> &fault = response.failure) {
        if (fault->kind == net::Failure::Untrusted || fault->kind == net::Failure::WrongName)
            return {Error::Unreachable,
                    Tr::tr("The certificate of %1 is not trusted. Check the host name, and add its "
                           "authority to this computer's.")
                        .arg(where),
                    fault->message};
        if (fault->kind == net::Failure::TooLarge)
            return {Error::Refused,
                    Tr::tr("The reply of %1 is larger than %2 MiB.").arg(where).arg(net::maxBodyMebibytes)};
        return {Error::Unreachable, Tr::tr("Cannot reach %1. Check the URL, and your network or VPN.").arg(where),
                fault->message};
    }
    const Json reply = parseReply(response.body).value_or(Json::object());
    const QString words = oneLine(asText(valueAt(reply, "diagnostics"), textAt(reply, "RemoteException.message")));
    const auto error = [&](Error::Kind kind, const QString &message) {
        return Error{kind, message.arg(where), words, response.status};
    };
    if (demandsKerberos(response))
        return error(
            Error::Unauthorized,
            Tr::tr("%1 demands Kerberos, and your ticket is missing, has expired or is not for its realm. Run kinit."));
    switch (response.status) {
    case 401:
        return error(Error::Unauthorized,
                     Tr::tr("%1 demands a login other than Kerberos or a user name, which gpuperch cannot give."));
    case 403:
        return error(Error::Forbidden, Tr::tr("%1 does not permit this. Ask an admin for the right."));
    case 404:
        return error(Error::NotFound, Tr::tr("%1 has no such page. Check that the URL is a ResourceManager's."));
    default:
        return error(Error::Refused, Tr::tr("%2 refused the request with status %1.").arg(response.status));
    }
}

} // namespace

struct RestClient::Call
{
    net::Request request;
    QString path;
    QObject *owner;
    Callback<Json> done;
    qsizetype first;             ///< The manager that was tried first.
    std::optional<Error> reason; ///< The most telling so far.
};

RestClient::RestClient(net::NetworkThread &network, Address address)
    : m_network(network),
      m_address(std::move(address)),
      m_claimedUser(m_address.user.isEmpty() ? qEnvironmentVariable("HADOOP_USER_NAME", LocalUser::current().name)
                                             : m_address.user)
{
}

void RestClient::get(const QString &path, QObject *owner, const Callback<Json> &done)
{
    tryManager({{}, path, owner, done, m_active}, m_active);
}

void RestClient::send(const QByteArray &method, const QString &path, const Json &body, QObject *owner,
                      const Callback<Json> &done)
{
    // The manager answers once it has copied the service's libraries, or stopped its containers.
    const net::Request request{.method = method,
                               .headers = {"Content-Type: application/json"},
                               .body = body.empty() ? QByteArray() : jsonBytes(body),
                               .timeout = std::chrono::minutes(2)};
    tryManager({request, path, owner, done, m_active}, m_active);
}

void RestClient::getFromNode(const QUrl &node, const QString &path, QObject *owner, const Callback<QByteArray> &done)
{
    // A node sends its logs as text, whatever is asked for.
    exchange({.url = urlOn(node, path), .headers = {"Accept: application/json, text/plain"}}, owner,
             [=](const net::Response &response) {
                 done(response.succeeded() ? Result<QByteArray>(response.body) : failure(errorFrom(node, response)));
             });
}

void RestClient::fetchUser(QObject *owner, const Callback<QString> &done)
{
    if (!m_user.isEmpty()) {
        QTimer::singleShot(0, owner, [done, user = m_user] { done(user); });
        return;
    }
    get(u"/ws/v1/cluster/userinfo"_s, owner, [this, done](const Result<Json> &reply) {
        // Hadoop 3.1 has no such page.
        if (!reply && reply.error().kind != Error::NotFound) {
            done(failure(reply.error()));
            return;
        }
        m_user = asText(valueAt(reply.value_or(Json::object()), "requestedUser"), m_claimedUser);
        done(m_user);
    });
}

void RestClient::tryManager(const Call &call, qsizetype index)
{
    const QUrl manager = m_address.managers[index];
    net::Request request = call.request;
    request.url = urlOn(manager, call.path);
    request.headers.append("Accept: application/json");
    exchange(request, call.owner, [this, call = call, index, manager](const net::Response &response) mutable {
        if (standsBy(response)) {
            call.reason = standbyError(manager, response);
        } else if (response.failure && (call.request.method == "GET" || wasNeverSent(*response.failure))) {
            call.reason = call.reason.value_or(errorFrom(manager, response));
        } else {
            m_active = index;
            call.done(response.succeeded() ? parseReply(response.body) : failure(errorFrom(manager, response)));
            return;
        }
        if (const qsizetype next = (index + 1) % m_address.managers.size(); next != call.first)
            tryManager(call, next);
        else
            call.done(failure(*call.reason));
    });
}

void RestClient::exchange(net::Request request, QObject *owner, const std::function<void(const net::Response &)> &done)
{
    const QString server = request.url.authority();
    net::Request withCookie = request;
    withCookie.logName = request.url.path();
    if (m_cookies.contains(server))
        withCookie.headers.append("Cookie: " + m_cookies.value(server));
    net::send(m_network, withCookie, owner, [=, this](const net::Response &response) mutable {
        if (demandsKerberos(response) && !request.negotiates) {
            m_cookies.remove(server);
            m_usesKerberos = request.negotiates = true;
            exchange(request, owner, done);
            return;
        }
        for (const QByteArray &cookie : response.headers.values("set-cookie")) {
            if (request.negotiates && response.status != 401 && cookie.startsWith("hadoop.auth="))
                m_cookies.insert(server, cookie.split(';').first());
        }
        done(response);
    });
}

QUrl RestClient::urlOn(const QUrl &server, const QString &path) const
{
    return QUrl::fromEncoded(server.toEncoded() + path.toLatin1() + (path.contains(u'?') ? '&' : '?')
                             + "user.name=" + QUrl::toPercentEncoding(m_claimedUser));
}

Result<Json> parseReply(const QByteArray &body)
{
    if (const Result<void> fits = checkJsonLimits(body, maxReplyValues); !fits)
        return failure({Error::Refused, Tr::tr("YARN's reply is too large to read."), fits.error().message});
    const Json document = parseJson(body);
    if (!document.is_object() && !body.isEmpty())
        return failure({Error::Refused, Tr::tr("The reply is not YARN's. Check that the URL is a ResourceManager's.")});
    return asObject(document);
}

QString servicePath(const QString &name)
{
    return "/app/v1/services/"_L1 + QString::fromLatin1(QUrl::toPercentEncoding(name, {}, "."));
}

QString applicationPath(const QString &id)
{
    return "/ws/v1/cluster/apps/"_L1 + QString::fromLatin1(QUrl::toPercentEncoding(id, {}, "."));
}

} // namespace gpuperch::yarn
