#include "k8s/utilisation/sampler.h"

#include "k8s/api/resource.h"
#include "k8s/objects/sitedefaults.h"
#include "k8s/utilisation/exporters.h"
#include "k8s/utilisation/proxyfetch.h"
#include "models/formats/telemetry/prometheus.h"

#include <QDateTime>
#include <QRegularExpression>
#include <QTimer>

namespace gpuperch::k8s {
namespace {

constexpr std::chrono::seconds samplingPause(15);
constexpr qint64 chartStep = 60;
constexpr qint64 xidHistorySeconds = qint64(7) * 24 * 3600;
constexpr qint64 xidStep = 300;

QString rangePath(const QString &base, const QString &expression, qint64 end, qint64 step,
                  qint64 length = useHistorySeconds)
{
    return withQuery(base + "/api/v1/query_range"_L1, "query", expression)
           + u"&start=%1&end=%2&step=%3"_s.arg(end - length).arg(end).arg(step);
}

} // namespace

QString prometheusPath(const QString &address)
{
    // No step of the path begins with a dot, so it cannot lead out of the proxy.
    static const QRegularExpression form(
        uR"(\A([a-z0-9-]+)/((?:https:)?[a-z0-9-]+:[a-z0-9-]+)((?:/[\w-][\w.:-]*)*)/?\z)"_s);
    const QRegularExpressionMatch match = form.match(address.trimmed());
    if (!match.hasMatch())
        return {};
    return resource::services.path(match.captured(1)) + u'/' + match.captured(2) + "/proxy"_L1 + match.captured(3);
}

Sampler::Sampler(ApiReader &reader, QString nameSpace)
    : m_reader(reader), m_namespace(std::move(nameSpace)), m_exporters(new Exporters(reader, m_namespace, this))
{
}

void Sampler::start()
{
    fetchSiteDefaults(m_reader, m_namespace, this, [this](const Result<SiteDefaults> &site) {
        if (!site)
            publishAbsence(site.error());
        else if (site->prometheus.isEmpty())
            askExporters({});
        else
            askPrometheus(site->prometheus);
    });
}

void Sampler::askPrometheus(const QString &address)
{
    const QString name = oneLine(address, 200);
    const auto fallBack = [this, name](Error cause) {
        cause.message = Tr::tr("The Prometheus at %1 cannot be used. %2").arg(name, cause.message);
        askExporters(cause);
    };
    const QString base = prometheusPath(address);
    if (base.isEmpty()) {
        fallBack({Error::BadInput, Tr::tr("The site defaults must name it as NAMESPACE/SERVICE:PORT.")});
        return;
    }
    const QString path = withQuery(base + "/api/v1/query"_L1, "query", prometheus::readingsQuery());
    queryPrometheus(m_reader, path, this, [this, name, base, fallBack](const Result<QByteArray> &reply) {
        const Result<QList<GpuReading>> gpus = reply.and_then(prometheus::readingsIn);
        if (!gpus || gpus->isEmpty()) {
            fallBack(gpus ? Error{Error::NotFound, Tr::tr("It has no DCGM metrics.")} : gpus.error());
            return;
        }
        const auto show = [this, name, base, readings = *gpus] {
            recallXids(base, readings, [this, name, readings] {
                m_prometheusReadAt = QDateTime::currentSecsSinceEpoch();
                publishReadings(Utilisation::Prometheus, Tr::tr("Prometheus at %1").arg(name), readings, {});
            });
        };
        // At first, and after a break, it knows what was missed.
        if (QDateTime::currentSecsSinceEpoch() - m_prometheusReadAt > longestReadingGap)
            recallHistory(base, gpus->size(), show);
        else
            show();
    });
}

void Sampler::recallHistory(const QString &base, qsizetype gpuCount, const std::function<void()> &done)
{
    const qint64 now = QDateTime::currentSecsSinceEpoch();
    const qint64 step = prometheus::peakStepFor(gpuCount);
    queryPrometheus(m_reader, rangePath(base, prometheus::historyQuery(), now, chartStep), this,
                    [=, this](const Result<QByteArray> &means) {
                        queryPrometheus(m_reader, rangePath(base, prometheus::peaksQuery(step), now, step), this,
                                        [=, this](const Result<QByteArray> &peaks) {
                                            // The present is worth showing without the past.
                                            m_log.restore(means ? prometheus::historyIn(*means) : m_log.history(),
                                                          prometheus::spellsIn(peaks.value_or(QByteArray()), step));
                                            done();
                                        });
                    });
}

void Sampler::recallXids(const QString &base, const QList<GpuReading> &gpus, const std::function<void()> &done)
{
    const qint64 now = QDateTime::currentSecsSinceEpoch();
    const QStringList uuids = m_xids.undated(gpus, now);
    if (uuids.isEmpty()) {
        done();
        return;
    }
    queryPrometheus(m_reader, rangePath(base, prometheus::xidsQuery(uuids), now, xidStep, xidHistorySeconds), this,
                    [=, this](const Result<QByteArray> &reply) {
                        m_xids.restore(gpus, prometheus::xidsIn(reply.value_or(QByteArray())), now);
                        done();
                    });
}

void Sampler::askExporters(const std::optional<Error> &prometheusTrouble)
{
    m_exporters->read([this, prometheusTrouble](const Result<Exporters::Round> &round) {
        if (!round) {
            publishAbsence(prometheusTrouble.value_or(round.error()));
            return;
        }
        const QString origin =
            round->answered == 1 ? Tr::tr("1 DCGM exporter") : Tr::tr("%1 DCGM exporters").arg(round->answered);
        publishReadings(Utilisation::Exporters, origin, round->gpus,
                        round->trouble ? round->trouble : prometheusTrouble);
    });
}

void Sampler::publishReadings(Utilisation::Source source, const QString &origin, const QList<GpuReading> &gpus,
                              const std::optional<Error> &trouble)
{
    const qint64 now = QDateTime::currentSecsSinceEpoch();
    const QList<GpuReading> timed = m_xids.record(m_log.record(gpus, now), now);
    m_hasRead = true;
    publish({source, origin, {FeedStatus::Live, trouble}, now, timed, m_log.history()});
}

void Sampler::publishAbsence(const Error &cause)
{
    publish({.origin = cause.message,
             .status = {m_hasRead ? FeedStatus::Stale : FeedStatus::Unavailable, cause},
             .history = m_log.history()});
}

void Sampler::publish(const Utilisation &utilisation)
{
    emit published(utilisation);
    QTimer::singleShot(samplingPause, this, &Sampler::start);
}

} // namespace gpuperch::k8s
