#pragma once

#include "k8s/streams/tunnel.h"

#include <functional>

namespace gpuperch::k8s {

/// Returns the path and token of the server on `port`, from the URLs that Jupyter logs or lists; empty if none matches.
[[nodiscard]] QString jupyterEntryIn(const QString &text, quint16 port);

/// Implements Forward::findEntry(). Jupyter logs a token that it generated, but must be asked for one it was given.
void findJupyterEntry(ApiClient &client, const PodPort &pod, QObject *owner,
                      const std::function<void(const QString &)> &found);

} // namespace gpuperch::k8s
