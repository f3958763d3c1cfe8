#pragma once

#include "models/result.h"
#include "net/request.h"

namespace gpuperch::k8s {

/// Why a request to `server` did not succeed. For a refusal, the message is the server's own.
[[nodiscard]] Error errorFrom(const net::Response &response, const QUrl &server);

} // namespace gpuperch::k8s
