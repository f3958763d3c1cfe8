#pragma once

#include "models/domain/cluster.h"

namespace gpuperch::k8s {

class Cache;

/// Reads utilisation from the site's Prometheus or else from DCGM exporter pods, through the API server's proxy.
/// All who watch at the same time share one series of readings. `cache` must outlive it.
class KubeTelemetry final : public Telemetry
{
public:
    explicit KubeTelemetry(Cache &cache) : m_cache(cache) {}

    void watchUtilisation(const QString &nameSpace, QObject *owner,
                          std::function<void(const Utilisation &)> show) override;

private:
    class Series;

    Cache &m_cache;
    QHash<QString, std::weak_ptr<Series>> m_series; ///< By namespace, whose site defaults may name another source.
};

} // namespace gpuperch::k8s
