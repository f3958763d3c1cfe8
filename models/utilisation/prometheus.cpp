#include "models/utilisation/prometheus.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QMap>

namespace gpuperch::prometheus {
namespace {

QJsonArray seriesIn(const QJsonDocument &reply)
{
    return reply["data"_L1]["result"_L1].toArray();
}

SeriesLabels labelsOfSeries(const QJsonValue &series)
{
    SeriesLabels labels;
    const QJsonObject metric = series["metric"_L1].toObject();
    for (auto label = metric.begin(); label != metric.end(); ++label)
        labels.insert(label.key(), label.value().toString());
    return labels;
}

// A point is [time, "value"].
double numberIn(const QJsonValue &point)
{
    bool isNumber = false;
    const double value = point[1].toString().toDouble(&isNumber);
    return isNumber ? value : qQNaN();
}

// Keeps the higher of two at one time.
void addPercentages(QMap<qint64, double> &uses, const QJsonValue &series)
{
    constexpr double latestTime = 1e11;
    const QJsonArray points = series["values"_L1].toArray();
    for (const QJsonValue point : points) {
        const double at = point[0].toDouble();
        const double use = numberIn(point);
        if (at > 0 && at < latestTime && use >= 0 && use <= 100)
            uses[qRound64(at)] = std::max(uses.value(qRound64(at)), use);
    }
}

// As the exporter's own text is read: GPU_UTIL where it applies and is plausible, else the graphics engine's share.
QString useExpression(const QString &pattern)
{
    return u"(%1 >= 0 <= 100) or 100 * (%2 >= 0 <= 1)"_s.arg(pattern.arg(uR"(DCGM_FI_DEV_GPU_UTIL{GPU_I_ID=""})"_s),
                                                             pattern.arg(u"DCGM_FI_PROF_GR_ENGINE_ACTIVE"_s));
}

} // namespace

QString readingsQuery()
{
    return uR"({__name__=~"%1"})"_s.arg(dcgmMetrics().join(u'|'));
}

Result<QList<GpuReading>> readingsIn(const QByteArray &reply)
{
    const QJsonDocument document = QJsonDocument::fromJson(reply);
    if (document["status"_L1] != "success"_L1)
        return failure({Error::Refused, Tr::tr("Its reply is not a query's result."), document["error"_L1].toString()});
    QList<DcgmSample> samples;
    const QJsonArray all = seriesIn(document);
    for (const QJsonValue series : all) {
        const SeriesLabels labels = labelsOfSeries(series);
        samples.append({labels.value(u"__name__"_s), labels, numberIn(series["value"_L1])});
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
    addPercentages(uses, seriesIn(QJsonDocument::fromJson(reply)).at(0));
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

QHash<QString, IdleSpell> spellsIn(const QByteArray &reply, qint64 step)
{
    // A restart of the exporter continues a GPU in another series.
    QHash<QString, QMap<qint64, double>> peaks;
    const QJsonArray all = seriesIn(QJsonDocument::fromJson(reply));
    for (const QJsonValue series : all) {
        if (const std::optional<GpuReading> gpu = gpuNamedBy(labelsOfSeries(series)); gpu && !gpu->pod.isEmpty())
            addPercentages(peaks[gpu->key()], series);
    }
    QHash<QString, IdleSpell> spells;
    for (auto gpu = peaks.cbegin(); gpu != peaks.cend(); ++gpu) {
        std::optional<IdleSpell> spell;
        for (auto peak = gpu->cbegin(); peak != gpu->cend(); ++peak) {
            if (peak.value() > idleUse)
                spell.reset();
            else
                spell = IdleSpell{spell && peak.key() - spell->to <= step ? spell->from : peak.key(), peak.key()};
        }
        if (spell)
            spells.insert(gpu.key(), *spell);
    }
    return spells;
}

} // namespace gpuperch::prometheus
