#pragma once

#include "base/json.h"
#include "k8s/api/apireader.h"

namespace gpuperch::k8s {

/// An ApiReader that can also change objects and connect to pods.
class ApiClient : public ApiReader
{
public:
    using ApiReader::ApiReader;

    void post(const QString &path, const Json &body, QObject *owner, Callback<Reply> done);
    void mergePatch(const QString &path, const Json &patch, QObject *owner, Callback<Reply> done);
    /// Removes the object's dependents too. With a `uid`, only that very object is removed.
    void remove(const QString &path, const QString &uid, QObject *owner, Callback<Reply> done);
    /// Opens a WebSocket to a pod's subresource, as a child of `owner`, which lives on the network thread. `done` runs
    /// before the first message. A refusal names the right that is missing.
    void upgrade(const QString &path, const QByteArray &protocols, QObject *owner, Callback<net::WebSocket *> done);
    /// Opens a SPDY connection in the same way. That takes the verb create, and some proxies do not pass it.
    void upgradeToSpdy(const QString &path, const QByteArray &protocol, QObject *owner,
                       Callback<net::WebSocket *> done);
};

/// Returns a callback that tells `done` only whether a request succeeded.
[[nodiscard]] Callback<Reply> outcomeTo(Callback<void> done);

} // namespace gpuperch::k8s
