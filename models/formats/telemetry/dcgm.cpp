#include "models/formats/telemetry/dcgm.h"

#include <algorithm>

namespace gpuperch {
namespace {

constexpr auto useMetric = "DCGM_FI_DEV_GPU_UTIL"_L1;
constexpr auto engineMetric = "DCGM_FI_PROF_GR_ENGINE_ACTIVE"_L1;
constexpr auto usedMetric = "DCGM_FI_DEV_FB_USED"_L1;
constexpr auto freeMetric = "DCGM_FI_DEV_FB_FREE"_L1;
constexpr auto reservedMetric = "DCGM_FI_DEV_FB_RESERVED"_L1;
constexpr auto temperatureMetric = "DCGM_FI_DEV_GPU_TEMP"_L1;
constexpr auto xidMetric = "DCGM_FI_DEV_XID_ERRORS"_L1;
constexpr auto remapMetric = "DCGM_FI_DEV_ROW_REMAP_FAILURE"_L1;
constexpr double maxMebibytes = 16 * 1024 * 1024;
constexpr qsizetype maxLabelValueLength = 253;

// Takes a quoted value off the front of `rest`.
std::optional<QString> takeQuoted(QStringView &rest)
{
    if (!rest.startsWith(u'"'))
        return std::nullopt;
    QString value;
    for (qsizetype at = 1; at < rest.size(); ++at) {
        if (rest[at] == u'"') {
            rest = rest.sliced(at + 1).trimmed();
            return value;
        }
        const bool isEscape = rest[at] == u'\\' && at + 1 < rest.size();
        at += isEscape ? 1 : 0;
        value += isEscape && rest[at] == u'n' ? QChar(u'\n') : rest[at];
    }
    return std::nullopt;
}

std::optional<DcgmSample> sampleIn(QStringView line)
{
    const qsizetype brace = line.indexOf(u'{');
    DcgmSample sample{line.first(std::max<qsizetype>(brace, 0)).trimmed().toString()};
    if (!dcgmMetrics().contains(sample.metric))
        return std::nullopt;
    QStringView rest = line.sliced(brace + 1).trimmed();
    while (!rest.startsWith(u'}')) {
        const qsizetype equals = rest.indexOf(u'=');
        if (equals < 0)
            return std::nullopt;
        const QString name = rest.first(equals).trimmed().toString();
        rest = rest.sliced(equals + 1).trimmed();
        const std::optional<QString> value = takeQuoted(rest);
        if (!value)
            return std::nullopt;
        sample.labels.insert(name, *value);
        if (rest.startsWith(u','))
            rest = rest.sliced(1).trimmed();
    }
    // A timestamp may follow.
    bool isNumber = false;
    sample.value = rest.sliced(1).toString().simplified().section(u' ', 0, 0).toDouble(&isNumber);
    return isNumber ? std::optional(sample) : std::nullopt;
}

QString firstLabelOf(const SeriesLabels &labels, std::initializer_list<QString> names)
{
    for (const QString &name : names) {
        if (const QString value = labels.value(name); !value.isEmpty())
            return value.left(maxLabelValueLength);
    }
    return {};
}

// DCGM writes "no value" as a number near the largest integer. Clamping it would show a GPU at full use.
bool isPlausible(const DcgmSample &sample)
{
    static const QHash<QString, double> highest{{useMetric, 100},
                                                {engineMetric, 1},
                                                {usedMetric, maxMebibytes},
                                                {freeMetric, maxMebibytes},
                                                {reservedMetric, maxMebibytes},
                                                {temperatureMetric, 150},
                                                {xidMetric, 10'000},
                                                {remapMetric, 1}};
    return sample.value >= 0 && sample.value <= highest.value(sample.metric, -1);
}

void fillIn(GpuReading &gpu, const QHash<QString, double> &figures)
{
    const auto figure = [&figures](const QString &metric) {
        return figures.contains(metric) ? std::optional(figures[metric]) : std::nullopt;
    };
    // GPU_UTIL says nothing of a MIG instance.
    gpu.use = gpu.instance.isEmpty() ? figure(useMetric) : std::nullopt;
    if (const auto engine = figure(engineMetric); engine && !gpu.use)
        gpu.use = 100 * *engine;
    gpu.memoryUsed = figure(usedMetric);
    if (const auto free = figure(freeMetric); free && gpu.memoryUsed)
        gpu.memoryTotal = *gpu.memoryUsed + *free + figure(reservedMetric).value_or(0);
    gpu.temperature = figure(temperatureMetric);
    if (const auto xid = figure(xidMetric))
        gpu.lastXid = qRound(*xid);
    if (const auto failed = figure(remapMetric))
        gpu.hasRemapFailure = *failed > 0;
}

} // namespace

const QStringList &dcgmMetrics()
{
    static const QStringList metrics{useMetric,      engineMetric,      usedMetric, freeMetric,
                                     reservedMetric, temperatureMetric, xidMetric,  remapMetric};
    return metrics;
}

QList<DcgmSample> parseExposition(QByteArrayView text)
{
    QString lines = QString::fromUtf8(text.first(std::min(text.size(), maxExpositionBytes)));
    // A number that is cut short would read as another.
    if (text.size() > maxExpositionBytes)
        lines.truncate(lines.lastIndexOf(u'\n') + 1);
    QList<DcgmSample> samples;
    for (const QStringView line : QStringView(lines).tokenize(u'\n')) {
        if (const std::optional<DcgmSample> sample = sampleIn(line))
            samples.append(*sample);
    }
    return samples;
}

std::optional<GpuReading> gpuNamedBy(const SeriesLabels &labels, const QString &node)
{
    bool hasIndex = false;
    GpuReading gpu{.node = node.isEmpty()
                               ? firstLabelOf(labels, {u"node"_s, u"kubernetes_node"_s, u"hostname"_s, u"Hostname"_s})
                               : node,
                   .index = labels.value(u"gpu"_s).toInt(&hasIndex),
                   .uuid = firstLabelOf(labels, {u"UUID"_s, u"uuid"_s}),
                   .instance = firstLabelOf(labels, {u"GPU_I_ID"_s}),
                   // Prometheus puts the exporter's own pod under the plain names, so they come last.
                   .nameSpace = firstLabelOf(labels, {u"exported_namespace"_s, u"pod_namespace"_s, u"namespace"_s}),
                   .pod = firstLabelOf(labels, {u"exported_pod"_s, u"pod_name"_s, u"pod"_s})};
    if (!hasIndex || gpu.index < 0)
        return std::nullopt;
    if (gpu.pod.isEmpty() || gpu.pod.contains("dcgm-exporter"_L1)) {
        gpu.nameSpace.clear();
        gpu.pod.clear();
    }
    return gpu;
}

QList<GpuReading> readingsOf(const QList<DcgmSample> &samples, const QString &node)
{
    QHash<QString, std::pair<GpuReading, QHash<QString, double>>> found;
    for (const DcgmSample &sample : samples) {
        const std::optional<GpuReading> gpu = gpuNamedBy(sample.labels, node);
        if (!gpu)
            continue;
        auto &[reading, figures] = found[gpu->key()];
        reading = *gpu;
        // Of two series for one figure, the higher cannot make a busy GPU look idle.
        if (isPlausible(sample))
            figures[sample.metric] = std::max(figures.value(sample.metric), sample.value);
    }
    QList<GpuReading> readings;
    for (auto &[reading, figures] : found) {
        fillIn(reading, figures);
        readings.append(reading);
    }
    return collated(readings);
}

QList<GpuReading> collated(QList<GpuReading> readings)
{
    const auto order = [](const GpuReading &gpu) {
        return std::tie(gpu.node, gpu.index, gpu.uuid, gpu.instance, gpu.nameSpace, gpu.pod);
    };
    std::ranges::sort(readings, {}, order);
    readings.resize(readings.size() - std::ssize(std::ranges::unique(readings, {}, order)));
    QHash<QString, int> podCounts;
    for (const GpuReading &gpu : std::as_const(readings))
        podCounts[gpu.deviceKey()] += gpu.pod.isEmpty() ? 0 : 1;
    for (GpuReading &gpu : readings)
        gpu.isShared = podCounts[gpu.deviceKey()] > 1;
    return readings;
}

} // namespace gpuperch
