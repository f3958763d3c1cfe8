#include "models/tables/jobsortfilter.h"

#include "base/duration.h"
#include "base/matching.h"
#include "models/domain/clustercatalog.h"
#include "models/tables/sweeprows.h"

namespace gpuperch {

namespace {

using Column = JobSortFilter::Column;

std::partial_ordering compare(const Job &left, const Job &right, Column column)
{
    switch (column) {
    case Column::State:
        return left.progress.state <=> right.progress.state;
    case Column::Gpus:
        return left.gpus <=> right.gpus;
    case Column::Age:
        return right.createdAt <=> left.createdAt;
    case Column::Context:
        return left.context.compare(right.context) <=> 0;
    case Column::Name:
        return compareNaturally(left.name, right.name);
    case Column::Node:
        return left.nodes.value(0).compare(right.nodes.value(0)) <=> 0;
    default:
        return JobSortFilter::cellText(left, column).compare(JobSortFilter::cellText(right, column)) <=> 0;
    }
}

bool mentions(const Job &job, const QString &word)
{
    const auto has = [&word](const QString &text) { return text.contains(word, Qt::CaseInsensitive); };
    return has(job.name) || has(job.team()) || has(job.sweep) || has(job.owner) || has(job.image)
           || (job.kind != u"Job" && has(job.kind)) || has(job.progress.message) || has(nameOf(job.progress.state))
           || std::ranges::any_of(job.nodes, has);
}

bool passesSearch(const JobSortFilter &arrangement, const Job &job)
{
    const auto occurs = [&](const QString &word) {
        return (arrangement.searchesContexts && job.context.contains(word, Qt::CaseInsensitive)) || mentions(job, word);
    };
    return (arrangement.context.isEmpty() || job.context == arrangement.context)
           && std::ranges::all_of(arrangement.words, occurs);
}

// A total order, so that a binary search finds any job's row.
auto orderingOf(const JobSortFilter &arrangement)
{
    return [&arrangement](const JobPtr &left, const JobPtr &right) {
        if (arrangement.column == Column::Loss) {
            const double sign = arrangement.order == Qt::AscendingOrder ? 1 : -1;
            const auto rank = [&](const JobPtr &job) {
                const QHash<QString, double> losses = arrangement.losses.value(job->context);
                return std::pair(!losses.contains(job->id), sign * losses.value(job->id));
            };
            if (rank(left) != rank(right))
                return rank(left) < rank(right);
        }
        if (const auto order = compare(*left, *right, arrangement.column); std::is_neq(order))
            return std::is_lt(order) == (arrangement.order == Qt::AscendingOrder);
        if (const int byName = left->name.compare(right->name); byName != 0)
            return byName < 0;
        return std::tie(left->context, left->id) < std::tie(right->context, right->id);
    };
}

} // namespace

JobSortFilter::Rows JobSortFilter::rowsOf(const QList<QHash<QString, JobPtr>> &clusters) const
{
    Rows rows;
    for (const QHash<QString, JobPtr> &jobs : clusters)
        std::ranges::copy_if(jobs, std::back_inserter(rows), [this](const JobPtr &job) { return accepts(job); });
    std::ranges::sort(rows, orderingOf(*this));
    return rows;
}

JobSortFilter::Rows JobSortFilter::sorted(const QList<JobPtr> &jobs) const
{
    Rows rows(jobs.begin(), jobs.end());
    std::ranges::sort(rows, orderingOf(*this));
    return rows;
}

StateCounts JobSortFilter::countsOf(const QList<QHash<QString, JobPtr>> &clusters) const
{
    StateCounts counts;
    for (const QHash<QString, JobPtr> &jobs : clusters) {
        for (const JobPtr &job : jobs)
            recount(counts, {nullptr, job});
    }
    return counts;
}

void JobSortFilter::recount(StateCounts &counts, const JobChange &change) const
{
    const auto isCounted = [this](const JobPtr &job) {
        return job && !SweepRows::isSweep(*job) && passesSearch(*this, *job);
    };
    if (isCounted(change.before))
        counts.add(change.before->progress.state, -1);
    if (isCounted(change.after))
        counts.add(change.after->progress.state, 1);
}

JobSortFilter::Rows JobSortFilter::updated(Rows rows, const std::vector<JobChange> &changes) const
{
    std::vector<int> leaving;
    Rows arriving;
    for (const auto &[before, after] : changes) {
        if (const int row = find(rows, before); row >= 0)
            leaving.push_back(row);
        if (accepts(after))
            arriving.push_back(after);
    }
    for (const int row : leaving)
        rows[static_cast<size_t>(row)].reset();
    std::erase(rows, nullptr);

    // Searching for each arrival's place compares far fewer jobs than a plain merge would.
    std::ranges::sort(arriving, orderingOf(*this));
    Rows merged;
    merged.reserve(rows.size() + arriving.size());
    auto next = rows.begin();
    for (JobPtr &job : arriving) {
        const auto place = std::lower_bound(next, rows.end(), job, orderingOf(*this));
        std::move(std::exchange(next, place), place, std::back_inserter(merged));
        merged.push_back(std::move(job));
    }
    std::move(next, rows.end(), std::back_inserter(merged));
    return merged;
}

int JobSortFilter::find(const Rows &rows, const JobPtr &job) const
{
    if (!job)
        return -1;
    const auto place = std::ranges::lower_bound(rows, job, orderingOf(*this));
    return place != rows.end() && (*place)->id == job->id && (*place)->context == job->context
               ? static_cast<int>(place - rows.begin())
               : -1;
}

bool JobSortFilter::keepsPlace(const JobChange &change) const
{
    return accepts(change.after) && change.before->name == change.after->name
           && std::is_eq(compare(*change.before, *change.after, column));
}

bool JobSortFilter::accepts(const JobPtr &job) const
{
    if (!job)
        return false;
    // Whoever filters, or sorts by the loss, is looking for single runs.
    const bool foldsSweeps = words.isEmpty() && group == StateGroup::All && column != Loss;
    return (foldsSweeps ? job->sweep.isEmpty() : !SweepRows::isSweep(*job)) && isIn(group, job->progress.state)
           && passesSearch(*this, *job);
}

QString JobSortFilter::cellText(const Job &job, Column column)
{
    switch (column) {
    case Name:
        return job.name;
    case Namespace:
        return job.team();
    case State:
        return nameOf(job.progress.state);
    case Message:
        return job.progress.message;
    case Gpus:
        // The column is narrow, so the unit of a job's parts goes below their number.
        return job.gpus == 0 && job.gpuParts.size() == 1 ? QString::number(job.gpuParts.first()) : job.gpusText();
    case Loss: // The view paints it, for the rows on screen.
        return {};
    case Image:
        return job.image;
    case Context:
        return clusterTitleOf(job.context);
    case Owner:
        return job.owner;
    case Node:
        return job.nodes.join(u", ");
    default:
        return ageText(job.createdAt);
    }
}

} // namespace gpuperch
