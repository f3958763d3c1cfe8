#include "models/rules/utilisation/idlegpus.h"

#include "models/rules/utilisation/uselog.h"

#include <QSet>

#include <algorithm>

namespace gpuperch {

// Through a Prometheus, a reading's node may be only the exporter's host name.
ReadingIndex::ReadingIndex(const Utilisation &utilisation) : m_knowsNodes(utilisation.source == Utilisation::Exporters)
{
    for (const GpuReading &gpu : utilisation.gpus) {
        m_byNode[gpu.node].append(gpu);
        if (!gpu.pod.isEmpty())
            m_byPod[{gpu.nameSpace, gpu.pod}].append(gpu);
    }
}

QList<GpuReading> ReadingIndex::of(const NodeAccount &node, const GpuAllocation &holding) const
{
    QList<GpuReading> readings = m_byPod.value({holding.nameSpace, holding.pod});
    const bool hasBothKinds = std::ranges::any_of(readings, [&readings](const GpuReading &gpu) {
        return gpu.instance.isEmpty() != readings.constFirst().instance.isEmpty();
    });
    readings.removeIf([&](const GpuReading &gpu) {
        return (m_knowsNodes && gpu.node != node.node)
               || (hasBothKinds && gpu.instance.isEmpty() == (node.unit.kind == Unit::Slice));
    });
    return readings.mid(0, holding.count);
}

bool isWholeCardFigure(const GpuReading &gpu, const Unit &unit)
{
    return gpu.isShared || unit.kind == Unit::Share || unit.kind == Unit::Fraction;
}

bool isIdle(const GpuReading &gpu, const Unit &unit, std::chrono::seconds idleAfter)
{
    return gpu.use && *gpu.use <= idleUse && gpu.idleSeconds >= idleAfter.count() && !isWholeCardFigure(gpu, unit);
}

QList<IdleGpu> idleGpusOf(const Utilisation &utilisation, const Accounts &accounts, std::chrono::seconds idleAfter)
{
    const ReadingIndex index(utilisation);
    QList<IdleGpu> idle;
    QSet<QString> counted;
    for (const NodeAccount &node : accounts.nodes) {
        for (const GpuAllocation &holding : node.holdings) {
            for (const GpuReading &gpu : index.of(node, holding)) {
                // A pod with slices of two sizes has two holdings, which the readings do not tell apart.
                if (isIdle(gpu, node.unit, idleAfter) && !counted.contains(gpu.key())) {
                    counted.insert(gpu.key());
                    idle.append({gpu, node.unit, holding.job});
                }
            }
        }
    }
    std::ranges::stable_sort(idle, std::greater(), &IdleGpu::wastedHours);
    return idle;
}

} // namespace gpuperch
