#pragma once

#include "models/utilisation/uselog.h"

#include <QObject>

namespace gpuperch::k8s {

class ApiClient;
class Exporters;

/// Where the API server proxies "NAMESPACE/SERVICE:PORT[/PATH]"; empty if `address` is not of that form.
[[nodiscard]] QString prometheusPath(const QString &address);

/// Reads utilisation again and again on the worker thread, from the best source that answers.
class Sampler : public QObject
{
    Q_OBJECT

public:
    Sampler(ApiClient &client, QString nameSpace);

    void start();

signals:
    void published(const gpuperch::Utilisation &utilisation);

private:
    void askPrometheus(const QString &address);
    void query(const QString &path, const Callback<QByteArray> &done);
    void recallHistory(const QString &base, qsizetype gpuCount, const std::function<void()> &done);
    void askExporters(const std::optional<Error> &prometheusTrouble);
    void publishReadings(Utilisation::Source source, const QString &origin, const QList<GpuReading> &gpus,
                         const std::optional<Error> &trouble);
    void publishAbsence(const Error &cause);
    void publish(const Utilisation &utilisation);

    ApiClient &m_client;
    const QString m_namespace;
    Exporters *m_exporters;
    UseLog m_log;
    bool m_hasRead = false;
    qint64 m_prometheusReadAt = 0;
};

} // namespace gpuperch::k8s
