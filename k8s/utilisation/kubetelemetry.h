#pragma once

#include "models/domain/cluster.h"

namespace gpuperch::k8s {

class Cache;

/// Reads utilisation from the site's Prometheus or else from DCGM exporter pods, through the API server's proxy.
/// `cache` must outlive it.
class KubeTelemetry final : public Telemetry
{
public:
    explicit KubeTelemetry(Cache &cache) : m_cache(cache) {}

    void watchUtilisation(const QString &nameSpace, QObject *owner,
                          std::function<void(const Utilisation &)> show) override;

private:
    Cache &m_cache;
};

} // namespace gpuperch::k8s
