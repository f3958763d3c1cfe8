#include "k8s/api/apiclient.h"

namespace gpuperch::k8s {

void ApiClient::post(const QString &path, const Json &body, QObject *owner, Callback<Reply> done)
{
    sendJson("POST", path, body, owner, std::move(done));
}

void ApiClient::mergePatch(const QString &path, const Json &patch, QObject *owner, Callback<Reply> done)
{
    sendJson("PATCH", path, patch, owner, std::move(done));
}

void ApiClient::remove(const QString &path, const QString &uid, QObject *owner, Callback<Reply> done)
{
    // By default a deleted Job leaves its pods running, and holding their GPUs.
    Json options{{"propagationPolicy", u"Background"_s}};
    if (!uid.isEmpty())
        options["preconditions"] = Json{{"uid", uid}};
    sendJson("DELETE", path, options, owner, std::move(done));
}

void ApiClient::upgrade(const QString &path, const QByteArray &protocols, QObject *owner,
                        Callback<net::WebSocket *> done)
{
    openSocket({.headers = {"Sec-WebSocket-Protocol: " + protocols}}, path, owner, std::move(done));
}

void ApiClient::upgradeToSpdy(const QString &path, const QByteArray &protocol, QObject *owner,
                              Callback<net::WebSocket *> done)
{
    openSocket({.method = "POST", .headers = {"X-Stream-Protocol-Version: " + protocol}}, path, owner, std::move(done));
}

Callback<Reply> outcomeTo(Callback<void> done)
{
    return [done = std::move(done)](const Result<Reply> &reply) { done(reply.map([](const Reply &) {})); };
}

} // namespace gpuperch::k8s
