#include "widgets/gpus/fleetfigures.h"

#include "widgets/look/controls.h"
#include "widgets/look/figurecard.h"

namespace gpuperch {
namespace {

QString knownText(const std::optional<qint64> &figure)
{
    return figure ? QString::number(*figure) : QString();
}

QString figureText(const std::optional<qint64> &figure)
{
    return figure ? QString::number(*figure) : Tr::tr("unknown");
}

QString otherUnitText(const PoolAccount &pool)
{
    const Tally &tally = pool.tally;
    if (!tally.total && !tally.used)
        return Tr::tr("%1: unknown").arg(pool.unit.title());
    return Tr::tr("%1: %2 in all, %3 in use, %4 free, %5 unavailable")
        .arg(pool.unit.title(), figureText(tally.total), figureText(tally.used), figureText(tally.free),
             figureText(tally.unavailable));
}

// A source that names no pods, or none of these, cannot show that nothing is idle.
bool hasUseOfHeldGpus(const Accounts &accounts, const Unit &unit, const Utilisation &utilisation)
{
    const ReadingIndex readings(utilisation);
    for (const NodeAccount &node : accounts.nodes) {
        for (const GpuAllocation &holding : node.unit == unit ? node.holdings : QList<GpuAllocation>()) {
            for (const GpuReading &gpu : readings.of(node, holding)) {
                if (gpu.use && !isWholeCardFigure(gpu, unit))
                    return true;
            }
        }
    }
    return accounts.resources.value(0).tally.used == 0;
}

} // namespace

FleetFigures::FleetFigures()
    : m_used(new FigureCard),
      m_free(new FigureCard(Tr::tr("Free"))),
      m_idle(new FigureCard),
      m_waiting(new FigureCard),
      m_otherUnits(makeParagraph({}, role::muted))
{
    fill(this, column({row({m_used, m_free, m_idle, m_waiting}, 12), m_otherUnits}, 10));
}

FleetFigures::IdleEvidence FleetFigures::evidenceIn(const Accounts &accounts, const Utilisation &utilisation)
{
    if (utilisation.status.state == FeedStatus::Loading)
        return IdleEvidence::Loading;
    if (utilisation.source == Utilisation::None)
        return IdleEvidence::NoData;
    const Unit unit = accounts.resources.value(0, {accounts.teams.value(0).unit}).unit;
    return hasUseOfHeldGpus(accounts, unit, utilisation) ? IdleEvidence::Known : IdleEvidence::NoDataByJob;
}

void FleetFigures::present(const Accounts &accounts, bool seesAllLoads, const QList<IdleEvidence> &evidence,
                           const QList<IdleGpu> &idle)
{
    const PoolAccount pool = accounts.resources.value(0, {accounts.teams.value(0).unit});
    const Tally &tally = pool.tally;
    QStringList usedNotes;
    if (!tally.used && tally.total)
        usedNotes.append(Tr::tr("%1 in all").arg(*tally.total));
    if (tally.unavailable > 0)
        usedNotes.append(Tr::tr("%1 unavailable").arg(*tally.unavailable));
    m_used->setTitle(pool.unit.resource.isEmpty() ? Tr::tr("In use") : Tr::tr("%1 in use").arg(pool.unit.title()));
    m_used->present(tally.used && tally.total ? Tr::tr("%1 of %2").arg(*tally.used).arg(*tally.total)
                                              : knownText(tally.used),
                    usedNotes.join(", "_L1));
    const qint64 largestFree = tally.largestFree.value_or(0);
    m_free->present(knownText(tally.free),
                    largestFree > 0 ? Tr::tr("at most %1 on one node").arg(largestFree) : QString());
    m_idle->setTitle(seesAllLoads ? Tr::tr("Held but idle") : Tr::tr("Idle in your namespace"));
    presentIdle(pool.unit, evidence, idle);

    double waiting = 0;
    for (const ShareAccount &team : accounts.teams)
        waiting += team.unit == pool.unit ? team.waiting : 0;
    const qsizetype jobCount = accounts.waitingJobs.size();
    m_waiting->setTitle(seesAllLoads ? Tr::tr("GPUs wanted") : Tr::tr("Wanted in your namespace"));
    m_waiting->present(QString::number(waiting), jobCount == 0   ? Tr::tr("no job waits")
                                                 : jobCount == 1 ? Tr::tr("by 1 waiting job")
                                                                 : Tr::tr("by %1 waiting jobs").arg(jobCount));

    QStringList lines;
    std::ranges::transform(accounts.resources.mid(1), std::back_inserter(lines), otherUnitText);
    m_otherUnits->setText(lines.join(u'\n'));
    m_otherUnits->setVisible(!lines.isEmpty());
}

void FleetFigures::presentIdle(const Unit &unit, const QList<IdleEvidence> &evidence, const QList<IdleGpu> &idle)
{
    const IdleEvidence best = evidence.isEmpty() ? IdleEvidence::NoData : std::ranges::max(evidence);
    if (best == IdleEvidence::Loading) {
        m_idle->present(u"…"_s, Tr::tr("reading utilisation"));
        return;
    }
    if (best != IdleEvidence::Known) {
        m_idle->present({}, best == IdleEvidence::NoData ? Tr::tr("no utilisation data")
                                                         : Tr::tr("no utilisation data by job"));
        return;
    }
    int count = 0;
    double hours = 0;
    for (const IdleGpu &gpu : idle) {
        count += gpu.unit == unit ? 1 : 0;
        hours += gpu.unit == unit ? gpu.wastedHours() : 0;
    }
    const QString wasted = unit.kind == Unit::Slice ? Tr::tr("%1 slice-hours wasted") : Tr::tr("%1 GPU-hours wasted");
    const QString note = count == 0 ? Tr::tr("none seen so far") : wasted.arg(hours, 0, 'f', 1);
    const qsizetype known = evidence.count(IdleEvidence::Known);
    m_idle->present(
        QString::number(count),
        known == evidence.size() ? note : Tr::tr("%1, on %2 of %3 clusters").arg(note).arg(known).arg(evidence.size()));
}

} // namespace gpuperch
