#pragma once

#include "net/request.h"

namespace gpuperch::net {

/// Returns the proxy for `url`, or an empty URL for none. Like kubectl, it takes the route's own, or else follows
/// HTTPS_PROXY, HTTP_PROXY and NO_PROXY, which libcurl reads differently. The result has a scheme and a port, and may
/// have a password.
[[nodiscard]] QUrl proxyFor(const QUrl &url, const Route &route);

} // namespace gpuperch::net
