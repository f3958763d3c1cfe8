#include "models/results/resultsfeed.h"

#include "base/text.h"
#include "models/rules/metrics/series.h"

namespace gpuperch {

using namespace std::chrono_literals;

namespace {

// A sweep's runs change together.
constexpr auto pauseAfterJobChange = 1s;
constexpr auto runningResultsInterval = 10s;

bool isRunning(const Run &run)
{
    return run.job && run.job->progress.state == JobState::Running;
}

} // namespace

ResultsFeed::ResultsFeed(const JobStore &jobs, Clock &clock) : m_timer(clock, [this] { read(); })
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
    ResultsQuery query{.nameSpace = m_namespace, .measuresSizes = m_isOutdated};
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
    m_timer.start(m_isOutdated ? pauseAfterJobChange : runningResultsInterval);
    m_isOutdated |= !results;
    if (!results) {
        m_status = {m_status.isComplete() ? FeedStatus::Stale : FeedStatus::Unavailable, results.error()};
    } else if (isWhole) {
        m_status = {FeedStatus::Live};
        m_results = *results;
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
