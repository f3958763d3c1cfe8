#pragma once

#include "base/result.h"
#include "net/request.h"

namespace gpuperch::k8s {

/// Returns why a request to `server` did not succeed. For a refusal, the message is the server's own.
[[nodiscard]] Error errorFrom(const net::Response &response, const QUrl &server, const QByteArray &certificatePem = {});

/// Names the right that a WebSocket to `path`, a pod's subresource, was refused for. Other errors stay as they are.
[[nodiscard]] Error explainUpgradeRefusal(const QString &path, const Error &error);

} // namespace gpuperch::k8s
