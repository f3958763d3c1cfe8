#pragma once

#include "k8s/cache/worker.h"
#include "models/rules/utilisation/uselog.h"
#include "models/rules/utilisation/xidlog.h"

#include <QObject>

namespace gpuperch::k8s {

class ApiReader;
class Exporters;

/// Returns the API server's proxy path for "NAMESPACE/SERVICE:PORT[/PATH]"; empty if `address` is not of that form.
[[nodiscard]] QString prometheusPath(const QString &address);

/// Polls utilisation from the best source that answers. The cache's Worker owns it and runs it on its thread.
class Sampler final : public Publisher
{
public:
    Sampler(ApiReader &reader, QString nameSpace);

    void start() override;

private:
    void askPrometheus(const QString &address);
    void recallHistory(const QString &base, qsizetype gpuCount, const std::function<void()> &done);
    void recallXids(const QString &base, const QList<GpuReading> &gpus, const std::function<void()> &done);
    void askExporters(const std::optional<Error> &prometheusTrouble);
    void publishReadings(Utilisation::Source source, const QString &origin, const QList<GpuReading> &gpus,
                         const std::optional<Error> &trouble);
    void publishAbsence(const Error &cause);
    void publish(const Utilisation &utilisation);

    ApiReader &m_reader;
    const QString m_namespace;
    Exporters *m_exporters;
    UseLog m_log;
    XidLog m_xids;
    bool m_hasRead = false;
    qint64 m_prometheusReadAt = 0;
};

} // namespace gpuperch::k8s
