#pragma once

#include "base/result.h"

#include <chrono>

namespace gpuperch::k8s {

class ApiReader;

/// Gets a path behind the API server's proxy. Any pod may be what answers, so time and size are limited.
void fetchProxied(ApiReader &reader, const QString &path, std::chrono::seconds timeout, qsizetype maxBytes,
                  QObject *owner, const Callback<QByteArray> &done);

} // namespace gpuperch::k8s
