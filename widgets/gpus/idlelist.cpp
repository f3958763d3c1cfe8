#include "widgets/gpus/idlelist.h"

#include "base/duration.h"
#include "models/domain/clustercatalog.h"

#include <QHeaderView>

namespace gpuperch {
namespace {

constexpr int mostIdleRowsShown = 6;
constexpr int idleTimeColumn = 4;

struct IdleHolder
{
    QString id;
    IdleGpu longest;
    int count = 0;
    double hours = 0;
};

QList<IdleHolder> idleHoldersOf(const QList<IdleGpu> &idle)
{
    QMap<QString, IdleHolder> byId;
    for (const IdleGpu &gpu : idle) {
        const QString id =
            (gpu.job ? gpu.job->context + u'/' + gpu.job->id : gpu.reading.nameSpace + u'/' + gpu.reading.pod) + u' '
            + gpu.unit.resource;
        IdleHolder &holder = byId.contains(id) ? byId[id] : *byId.insert(id, {id, gpu});
        ++holder.count;
        holder.hours += gpu.wastedHours();
    }
    QList<IdleHolder> holders = byId.values();
    std::ranges::stable_sort(holders, std::greater(), &IdleHolder::hours);
    return holders;
}

} // namespace

IdleList::IdleList()
    : RowTable({{Tr::tr("Job"), 140, 3},
                {Tr::tr("Team"), 100, 2, Column::Secondary},
                {Tr::tr("Owner"), 100, 2, Column::Plain, 1},
                {Tr::tr("Idle"), 100, 1},
                {Tr::tr("For"), 90},
                {Tr::tr("Wasted"), 140}})
{
    setAccessibleName(Tr::tr("Held but idle"));
    setSelectionMode(SingleSelection);
    connect(this, &RowTable::activated, this, [this](const QModelIndex &index) {
        if (const JobPtr job = m_jobs.value(positionOf(index)))
            emit jobRequested(job->ref());
    });
}

void IdleList::present(const QList<IdleGpu> &idle, bool namesClusters)
{
    QList<Row> rows;
    m_jobs.clear();
    for (const auto &[id, longest, count, hours] : idleHoldersOf(idle)) {
        const bool isWhole = longest.unit.kind == Unit::Whole;
        const QString cluster =
            namesClusters && longest.job ? clusterTitleOf(longest.job->context) + u" · "_s : QString();
        m_jobs.append(longest.job);
        rows.append({id,
                     {longest.job ? longest.job->name : longest.reading.pod, cluster + longest.reading.nameSpace,
                      longest.job ? oneLine(longest.job->owner, 100) : QString(),
                      isWhole ? gpuCountText(count) : u"%1 × %2"_s.arg(count).arg(longest.unit.title()),
                      durationText(std::chrono::seconds(longest.reading.idleSeconds)),
                      (isWhole ? Tr::tr("%1 GPU-hours") : Tr::tr("%1 slice-hours")).arg(hours, 0, 'f', 1)},
                     Tone::Neutral,
                     {{idleTimeColumn, longest.reading.idleSeconds}}});
    }
    setRows(rows);
    setFixedHeight(horizontalHeader()->sizeHint().height()
                   + std::min(static_cast<int>(rows.size()), mostIdleRowsShown)
                         * verticalHeader()->defaultSectionSize());
}

} // namespace gpuperch
