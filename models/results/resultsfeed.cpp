#include "models/results/resultsfeed.h"

#include "base/text.h"
#include "models/rules/metrics/series.h"

namespace gpuperch {

using namespace std::chrono_literals;

namespace {

// A sweep's runs change together.
constexpr auto pauseAfterJobChange = 1s;
constexpr auto runningResultsInterval = 10s;
// One volume that cannot be reached must not hide the others' runs. Each further try waits twice as long for it.
constexpr auto firstPatience = 15s;
constexpr auto longestPatience = 240s;

bool isRunning(const Run &run)
{
    return run.job && run.job->progress.state == JobState::Running;
}

// Runs whose jobs are gone are known only from their volume, and must not vanish while that is out of reach.
Results withEarlierRuns(Results partial, const Results &earlier)
{
    QSet<QString> ids;
    for (const Run &run : std::as_const(partial.runs))
        ids.insert(run.id());
    std::ranges::copy_if(earlier.runs, std::back_inserter(partial.runs),
                         [&ids](const Run &run) { return !run.job && !ids.contains(run.id()); });
    return partial;
}

} // namespace

ResultsFeed::ResultsFeed(const JobStore &jobs, Clock &clock)
    : m_patience(firstPatience), m_timer(clock, [this] { read(); })
{
    connect(&jobs, &JobStore::jobsChanged, this, &ResultsFeed::noteChanges);
}

void ResultsFeed::follow(const std::shared_ptr<Cluster> &cluster, const QString &nameSpace, bool isActive)
{
    const bool isOther = cluster != m_cluster || nameSpace != m_namespace;
    if (isOther || !isActive) {
        m_reader.reset();
        m_timer.stop();
        m_isReading = false;
        m_patience = firstPatience;
    }
    if (isOther) {
        m_cluster = cluster;
        m_namespace = nameSpace;
        m_results = {};
        m_status = {};
        emit changed();
    }
    if (isActive && !m_reader && cluster && cluster->files()) {
        m_reader = std::make_unique<ResultsReader>(cluster, nullptr);
        reload();
    }
}

void ResultsFeed::reload()
{
    m_isOutdated = true;
    m_timer.start(0ms);
}

void ResultsFeed::noteChanges(const std::vector<JobChange> &changes)
{
    const auto matters = [this](const JobChange &change) {
        const Job &job = change.after ? *change.after : *change.before;
        return job.nameSpace == m_namespace && !job.logDir.isEmpty()
               && (!change.before || !change.after || change.before->progress.state != change.after->progress.state);
    };
    if (std::ranges::any_of(changes, matters) && !std::exchange(m_isOutdated, true))
        m_timer.start(pauseAfterJobChange);
}

void ResultsFeed::read()
{
    ResultsQuery query{.nameSpace = m_namespace, .measuresSizes = m_isOutdated, .patience = m_patience};
    for (const Run &run : m_isOutdated ? QList<Run>() : m_results.runs) {
        if (isRunning(run))
            query.names.append(run.job->kind + u'/' + run.job->name);
    }
    if (!m_reader || m_isReading || (!m_isOutdated && query.names.isEmpty()))
        return;
    m_isReading = true;
    m_reader->read(query, [this, isWhole = std::exchange(m_isOutdated, false)](const Result<Results> &results) {
        take(results, isWhole);
    });
}

void ResultsFeed::take(const Result<Results> &results, bool isWhole)
{
    m_isReading = false;
    const bool hasTimedOut = results && results->hasTimedOut;
    // After a timeout, the next try must come while the same helper still lingers.
    m_timer.start(m_isOutdated || hasTimedOut ? pauseAfterJobChange : runningResultsInterval);
    m_isOutdated |= !results || hasTimedOut;
    m_patience = hasTimedOut ? std::min(2 * m_patience, longestPatience) : m_patience;
    if (!results) {
        m_status = {m_status.isComplete() ? FeedStatus::Stale : FeedStatus::Unavailable, results.error()};
    } else if (isWhole) {
        m_status = {FeedStatus::Live};
        m_results = hasTimedOut ? withEarlierRuns(*results, m_results) : *results;
    }
    for (Run fresh : results && !isWhole ? results->runs : QList<Run>()) {
        if (const auto known = std::ranges::find(m_results.runs, fresh.id(), &Run::id); known != m_results.runs.end()) {
            fresh.bytes = known->bytes;
            *known = fresh;
        }
    }
    emit changed();
}

void loadCurves(const QList<Run> &runs, const QString &metric, QObject *owner, const Callback<QList<ChartSeries>> &done)
{
    const auto work = [runs, metric]() -> Result<QList<ChartSeries>> {
        CurveCache cache;
        QList<ChartSeries> all;
        for (const Run &run : runs) {
            if (const Result<void> goesOn = checkForInterruption(); !goesOn)
                return failure(goesOn.error());
            const ScalarSummary *summary = run.curves ? run.metric(metric) : nullptr;
            if (const ScalarPoints points =
                    summary ? cache.pointsOf(run.curves->key, summary->key, run.window) : ScalarPoints();
                !points.isEmpty())
                all.append({run.id(), run.name(), summary->key, downsampled(points, maxScalarPoints)});
        }
        return cache.status().map([&all] { return all; });
    };
    new Task<QList<ChartSeries>>(owner, work, done);
}

} // namespace gpuperch
