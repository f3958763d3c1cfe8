#pragma once

#include "base/result.h"

#include <chrono>

namespace gpuperch::k8s {

class ApiReader;

/// Gets a path behind the API server's proxy. Any pod may be what answers, so time and size are limited.
void fetchProxied(ApiReader &reader, const QString &path, std::chrono::seconds timeout, qsizetype maxBytes,
                  QObject *owner, const Callback<QByteArray> &done);

/// Gets a query's reply from a Prometheus behind the proxy, within the limits that JSON may be parsed under.
void queryPrometheus(ApiReader &reader, const QString &path, QObject *owner, const Callback<QByteArray> &done);

} // namespace gpuperch::k8s
