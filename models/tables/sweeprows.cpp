#include "models/tables/sweeprows.h"

#include "base/text.h"

#include <QSet>

namespace gpuperch {

namespace {

constexpr auto sweepRowPrefix = "sweep/"_L1;

QString sweepKey(const QString &id, const QString &context)
{
    return id + u' ' + context;
}

// A sweep is under way while any run is, and has succeeded only if all have.
JobState stateOfSweep(const QMap<JobState, int> &counts)
{
    using enum JobState;
    for (const JobState state : {Running, Starting, Pending, Queued, Suspended, Deleting, Failed}) {
        if (counts.contains(state))
            return state;
    }
    return Succeeded;
}

JobPtr summaryOfRuns(const QHash<QString, JobPtr> &runs)
{
    const Job &first = *std::ranges::min(runs, {}, [](const JobPtr &run) { return std::tie(run->createdAt, run->id); });
    Job row{.id = SweepRows::idFor(first),
            .name = first.sweep,
            .nameSpace = first.nameSpace,
            .image = first.image,
            .owner = first.owner,
            .createdAt = first.createdAt,
            .queue = first.queue,
            .context = first.context};
    QMap<JobState, int> counts;
    for (const JobPtr &run : runs) {
        ++counts[run->progress.state];
        row.gpus += run->gpus;
        row.nodes += run->nodes;
    }
    row.nodes.sort();
    row.nodes.removeDuplicates();
    QStringList parts;
    for (const auto [state, count] : counts.asKeyValueRange())
        parts.append(QString::number(count) + u' ' + nameOf(state).toLower());
    row.progress = {.state = stateOfSweep(counts), .message = parts.join(u" · ")};
    row.kind = runs.size() == 1 ? Tr::tr("Sweep of 1 run") : Tr::tr("Sweep of %1 runs").arg(runs.size());
    return std::make_shared<const Job>(std::move(row));
}

} // namespace

bool SweepRows::isSweep(const Job &row)
{
    return row.id.startsWith(sweepRowPrefix);
}

QString SweepRows::idFor(const Job &run)
{
    return sweepRowPrefix + run.nameSpace + u'/' + run.sweep;
}

void SweepRows::reset(const QList<const JobStore *> &stores)
{
    *this = {};
    std::vector<JobChange> arrivals;
    for (const JobStore *store : stores) {
        for (const JobPtr &job : store->jobsById()) {
            if (!job->sweep.isEmpty())
                arrivals.push_back({nullptr, job});
        }
    }
    std::ignore = apply(arrivals);
}

std::vector<JobChange> SweepRows::apply(const std::vector<JobChange> &changes)
{
    QSet<QString> touched;
    const auto runsBeside = [&](const Job &run) -> QHash<QString, JobPtr> & {
        return m_runs[*touched.insert(sweepKey(idFor(run), run.context))];
    };
    for (const auto &[before, after] : changes) {
        if (before && !before->sweep.isEmpty())
            runsBeside(*before).remove(before->id);
        if (after && !after->sweep.isEmpty())
            runsBeside(*after).insert(after->id, after);
    }
    std::vector<JobChange> ofRows;
    for (const QString &key : std::as_const(touched)) {
        if (m_runs[key].isEmpty()) {
            m_runs.remove(key);
            ofRows.push_back({m_rows.take(key), nullptr});
        } else {
            const JobPtr row = summaryOfRuns(m_runs[key]);
            ofRows.push_back({std::exchange(m_rows[key], row), row});
        }
    }
    return ofRows;
}

JobPtr SweepRows::row(const QString &id, const QString &context) const
{
    return m_rows.value(sweepKey(id, context));
}

QList<JobPtr> SweepRows::runsOf(const Job &row) const
{
    return m_runs.value(sweepKey(row.id, row.context)).values();
}

} // namespace gpuperch
