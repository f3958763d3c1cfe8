#pragma once

#include "models/cluster.h"

namespace gpuperch::k8s {

class ApiClient;
class Worker;

/// Utilisation from the site's Prometheus or else from DCGM exporter pods, through the API server's proxy.
class KubeTelemetry final : public Telemetry
{
public:
    KubeTelemetry(ApiClient &client, Worker &worker) : m_client(client), m_worker(worker) {}

    void watchUtilisation(const QString &nameSpace, QObject *owner,
                          std::function<void(const Utilisation &)> show) override;

private:
    ApiClient &m_client;
    Worker &m_worker;
};

} // namespace gpuperch::k8s
