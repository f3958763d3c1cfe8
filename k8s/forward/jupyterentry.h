#pragma once

#include "k8s/streams/tunnel.h"

#include <functional>

namespace gpuperch::k8s {

/// The path and token of the server on `port`, among the URLs that Jupyter logs or lists. Empty if it has none there.
[[nodiscard]] QString jupyterEntryIn(const QString &text, quint16 port);

/// Forward::findEntry(). Jupyter logs a token that it made up; one that it was given, it tells only when asked.
void findJupyterEntry(ApiClient &client, const PodPort &pod, QObject *owner,
                      const std::function<void(const QString &)> &found);

} // namespace gpuperch::k8s
