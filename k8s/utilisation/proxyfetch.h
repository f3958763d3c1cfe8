#pragma once

#include "base/result.h"

#include <chrono>

namespace gpuperch::k8s {

class ApiReader;

/// Gets a path behind the API server's proxy. What answers is any pod, so its time and size are bounded.
void fetchProxied(ApiReader &reader, const QString &path, std::chrono::seconds timeout, qsizetype maxBytes,
                  QObject *owner, const Callback<QByteArray> &done);

} // namespace gpuperch::k8s
