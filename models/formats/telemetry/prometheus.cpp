#include "models/formats/telemetry/prometheus.h"

#include <QMap>
#include <QRegularExpression>

namespace gpuperch::prometheus {
namespace {

JsonArray seriesIn(const Json &reply)
{
    return arrayAt(reply, "data.result");
}

// Keeps the higher of two at one time.
void addPercentages(QMap<qint64, double> &uses, const Json &series)
{
    constexpr double latestTime = 1e11;
    const JsonArray points = arrayAt(series, "values");
    for (const Json &point : points) {
        const double at = asDouble(valueAt(point, "0"));
        const double use = numberIn(point);
        if (at > 0 && at < latestTime && use >= 0 && use <= 100)
            uses[qRound64(at)] = std::max(uses.value(qRound64(at)), use);
    }
}

} // namespace

Result<JsonArray> seriesOfResult(const QByteArray &reply)
{
    const Json document = parseJson(reply);
    if (valueAt(document, "status") != "success"_L1)
        return failure({Error::Refused, Tr::tr("Its reply is not a query's result."), textAt(document, "error")});
    return seriesIn(document);
}

SeriesLabels labelsOfSeries(const Json &series)
{
    SeriesLabels labels;
    const Json metric = objectAt(series, "metric");
    for (auto label = metric.begin(); label != metric.end(); ++label)
        labels.insert(textFromUtf8(label.key()), asText(label.value()));
    return labels;
}

double numberIn(const Json &point)
{
    bool isNumber = false;
    const double value = textAt(point, "1").toDouble(&isNumber);
    return isNumber ? value : qQNaN();
}

// As the exporter's own text is read: GPU_UTIL where it applies and is plausible, else the graphics engine's share.
QString useExpression(const QString &pattern)
{
    return u"(%1 >= 0 <= 100) or 100 * (%2 >= 0 <= 1)"_s.arg(pattern.arg(uR"(DCGM_FI_DEV_GPU_UTIL{GPU_I_ID=""})"_s),
                                                             pattern.arg(u"DCGM_FI_PROF_GR_ENGINE_ACTIVE"_s));
}

QString readingsQuery()
{
    return uR"({__name__=~"%1"})"_s.arg(dcgmMetrics().join(u'|'));
}

Result<QList<GpuReading>> readingsIn(const QByteArray &reply)
{
    const Result<JsonArray> all = seriesOfResult(reply);
    if (!all)
        return failure(all.error());
    QList<DcgmSample> samples;
    for (const Json &series : *all) {
        const SeriesLabels labels = labelsOfSeries(series);
        samples.append({labels.value(u"__name__"_s), labels, numberIn(valueAt(series, "value"))});
    }
    return readingsOf(samples);
}

QString historyQuery()
{
    return u"avg(max by (Hostname, hostname, gpu, UUID, GPU_I_ID) (%1))"_s.arg(useExpression(u"%1"_s));
}

QList<UsePoint> historyIn(const QByteArray &reply)
{
    QMap<qint64, double> uses;
    addPercentages(uses, itemOf(seriesIn(parseJson(reply)), 0));
    QList<UsePoint> history;
    for (auto use = uses.cbegin(); use != uses.cend(); ++use)
        history.append({use.key(), use.value()});
    return history;
}

qint64 peakStepFor(qsizetype gpuCount)
{
    constexpr qint64 mostPoints = 200'000;
    // Whole multiples of two minutes that divide the history, so that the last point is now.
    for (const qint64 step : {120, 360, 720, 1800}) {
        if (gpuCount * (useHistorySeconds / step) <= mostPoints)
            return step;
    }
    return 3600;
}

QString peaksQuery(qint64 step)
{
    return useExpression("max_over_time(%1["_L1 + QString::number(step) + "s])"_L1);
}

QHash<QString, IdleInterval> spellsIn(const QByteArray &reply, qint64 step)
{
    // A restart of the exporter continues a GPU in another series.
    QHash<QString, QMap<qint64, double>> peaks;
    const JsonArray all = seriesIn(parseJson(reply));
    for (const Json &series : all) {
        if (const std::optional<GpuReading> gpu = gpuNamedBy(labelsOfSeries(series)); gpu && !gpu->pod.isEmpty())
            addPercentages(peaks[gpu->key()], series);
    }
    QHash<QString, IdleInterval> intervals;
    for (auto gpu = peaks.cbegin(); gpu != peaks.cend(); ++gpu) {
        std::optional<IdleInterval> interval;
        for (auto peak = gpu->cbegin(); peak != gpu->cend(); ++peak) {
            if (peak.value() > idleUse)
                interval.reset();
            else
                interval = IdleInterval{interval && peak.key() - interval->to <= step ? interval->from : peak.key(),
                                        peak.key()};
        }
        if (interval)
            intervals.insert(gpu.key(), *interval);
    }
    return intervals;
}

QString xidsQuery(const QStringList &uuids)
{
    // A UUID goes into a pattern within a string, so it must mean nothing in either.
    static const QRegularExpression plain(uR"(\A[A-Za-z0-9-]{1,64}\z)"_s);
    // Newer exporters leave the gauge out until there is an error, and the temperature shows that they were read.
    return uR"(max by (UUID) (DCGM_FI_DEV_XID_ERRORS{UUID=~"%1"} <= 10000))"
           uR"( or 0 * max by (UUID) (DCGM_FI_DEV_GPU_TEMP{UUID=~"%1"}))"_s.arg(
               uuids.filter(plain).mid(0, 50).join(u'|'));
}

QHash<QString, XidHistory> xidsIn(const QByteArray &reply)
{
    QHash<QString, XidHistory> histories;
    const JsonArray all = seriesIn(parseJson(reply));
    for (const Json &series : all) {
        const QString uuid = textAt(series, "metric.UUID");
        for (const Json &point : arrayAt(series, "values")) {
            const double at = asDouble(valueAt(point, "0"));
            const double code = numberIn(point);
            if (!uuid.isEmpty() && at > 0 && at < 1e11 && code >= 0 && code <= 10'000)
                histories[uuid].insert(qRound64(at), qRound(code));
        }
    }
    return histories;
}

} // namespace gpuperch::prometheus
