#include "app/cli/utilisationoutput.h"

#include "app/cli/output.h"
#include "base/duration.h"
#include "models/rules/utilisation/idlegpus.h"
#include "models/rules/utilisation/readingtext.h"

namespace gpuperch::cli {
namespace {

struct GpuHolder
{
    Unit unit;
    QString job;
    QString owner;
    bool isKnown = false;
};

QHash<QString, GpuHolder> holdersByReading(const Utilisation &utilisation, const Accounts &accounts)
{
    const ReadingIndex index(utilisation);
    QHash<QString, GpuHolder> holders;
    for (const NodeAccount &node : accounts.nodes) {
        for (const GpuAllocation &holding : node.holdings) {
            const Job job = holding.job ? *holding.job : Job();
            for (const GpuReading &gpu : index.of(node, holding))
                holders.insert(gpu.key(), {node.unit, job.name, job.owner, true});
        }
    }
    return holders;
}

template <typename Figure>
Json figureOrNull(const std::optional<Figure> &figure)
{
    return figure ? Json(*figure) : Json();
}

Json textOrNull(const QString &text)
{
    return text.isEmpty() ? Json() : Json(text);
}

QString remarkOn(const GpuReading &gpu, const GpuHolder &holder)
{
    if (isWholeCardFigure(gpu, holder.unit))
        return Tr::tr("shared; the figures are the whole card's");
    if (!holder.isKnown || !isIdle(gpu, holder.unit, {}))
        return {};
    if (!isIdle(gpu, holder.unit, defaultIdleAfter))
        return Tr::tr("at %1 now").arg(useText(gpu));
    return Tr::tr("idle for %1").arg(durationText(std::chrono::seconds(gpu.idleSeconds)));
}

} // namespace

Json utilisationJson(const Utilisation &utilisation, const Accounts &accounts)
{
    const QHash<QString, GpuHolder> holders = holdersByReading(utilisation, accounts);
    JsonArray gpus;
    for (const GpuReading &gpu : utilisation.gpus) {
        const GpuHolder holder = holders.value(gpu.key());
        const bool wastes = holder.isKnown && isIdle(gpu, holder.unit, defaultIdleAfter);
        gpus.push_back(Json{{"node", gpu.node},
                            {"index", gpu.index},
                            {"migInstance", textOrNull(gpu.instance)},
                            {"namespace", textOrNull(gpu.nameSpace)},
                            {"pod", textOrNull(gpu.pod)},
                            {"job", textOrNull(holder.job)},
                            {"owner", textOrNull(holder.owner)},
                            {"usePercent", figureOrNull(gpu.use)},
                            {"memoryUsedMiB", figureOrNull(gpu.memoryUsed)},
                            {"memoryTotalMiB", figureOrNull(gpu.memoryTotal)},
                            {"temperatureCelsius", figureOrNull(gpu.temperature)},
                            {"lastXid", figureOrNull(gpu.lastXid)},
                            {"rowRemapFailure", figureOrNull(gpu.hasRemapFailure)},
                            {"shared", isWholeCardFigure(gpu, holder.unit)},
                            {"idleSeconds", wastes ? Json(gpu.idleSeconds) : Json()},
                            {"wastedHours", wastes ? Json(IdleGpu{gpu}.wastedHours()) : Json()}});
    }
    const QStringList sourceNames{{}, u"dcgm-exporter"_s, u"prometheus"_s};
    return {{u"source"_s, textOrNull(sourceNames[utilisation.source])},
            {u"message"_s, utilisation.status.error.value_or(Error()).message},
            {u"readAt"_s, timeValue(utilisation.readAt)},
            {u"gpus"_s, gpus}};
}

QList<QStringList> utilisationRows(const Utilisation &utilisation, const Accounts &accounts)
{
    if (utilisation.gpus.isEmpty())
        return {};
    const QHash<QString, GpuHolder> holders = holdersByReading(utilisation, accounts);
    QList<QStringList> rows{u"NODE GPU NAMESPACE JOB OWNER USE MEMORY TEMP ERRORS NOTE"_s.split(u' ')};
    for (const GpuReading &gpu : utilisation.gpus) {
        const GpuHolder holder = holders.value(gpu.key());
        rows.append({orDash(gpu.node), deviceText(gpu), orDash(gpu.nameSpace),
                     orDash(holder.job.isEmpty() ? gpu.pod : holder.job), orDash(holder.owner), orDash(useText(gpu)),
                     orDash(gpuMemoryText(gpu)), orDash(temperatureText(gpu)), orDash(gpuErrorsText(gpu)),
                     remarkOn(gpu, holder)});
    }
    return rows;
}

} // namespace gpuperch::cli
