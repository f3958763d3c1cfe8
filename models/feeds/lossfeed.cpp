#include "models/feeds/lossfeed.h"

#include "models/curves/curvesource.h"
#include "models/rules/input/logdir.h"
#include "models/rules/metrics/losschoice.h"
#include "models/rules/metrics/progress.h"

#include <QDateTime>

namespace gpuperch {
namespace {

constexpr qsizetype maxKnownJobs = 1000;
// Each attempt of a job may write a run of its own, and only their points tell which is the current one.
constexpr qsizetype maxRivalRuns = 4;

// A logs directory that was given by hand may hold the points of earlier and later jobs.
QList<ScalarSeries> writtenDuring(const Job &job, QList<ScalarSeries> all)
{
    const auto isOfAnother = [window = TimeWindow::of(job)](const ScalarPoint &point) {
        return !window.holds(point.wallTime);
    };
    for (ScalarSeries &series : all)
        series.points.removeIf(isOfAnother);
    all.removeIf([](const ScalarSeries &series) { return series.points.isEmpty(); });
    return all;
}

} // namespace

std::optional<ScalarSeries> ownLossIn(const ScalarReading &reading, const Job &job)
{
    const QList<ScalarSeries> own = writtenDuring(job, reading.series);
    const auto lastWritten = [](const ScalarSeries &series) { return series.points.last().wallTime; };
    return own.isEmpty() ? std::nullopt : std::optional(*std::ranges::max_element(own, {}, lastWritten));
}

// A folder with a stamp belongs to another submission, such as a copy that had to go inside this job's directory.
QList<ScalarKey> chooseOwnLoss(QList<ScalarKey> keys)
{
    keys.removeIf([](const ScalarKey &key) { return std::ranges::any_of(key.run.split(u'/'), isStamp); });
    return chooseLoss(keys).mid(0, maxRivalRuns);
}

std::optional<StepProgress> progressIn(const ScalarReading &reading, const Job &job)
{
    const std::optional<StepProgress> ofCurve =
        progressOfCurve(ownLossIn(reading, job).value_or(ScalarSeries()).points, job.totalSteps);
    return ofCurve ? ofCurve : reading.bar;
}

LossFeed::LossFeed(QObject *parent, PollingPace pace)
    : QObject(parent), m_poller(chooseOwnLoss, ScalarPoller::Span::OwnPoints, pace), m_known(maxKnownJobs)
{
    connect(&m_poller, &ScalarPoller::read, this, &LossFeed::take);
}

void LossFeed::follow(const std::shared_ptr<Cluster> &cluster, const QList<JobPtr> &visibleJobs,
                      FilePlace::Purpose purpose)
{
    bool hasChanged = false;
    if (std::exchange(m_cluster, cluster) != cluster) {
        hasChanged = !m_known.isEmpty();
        m_known.clear();
    }
    QList<JobPtr> unsettled;
    for (const JobPtr &job : visibleJobs) {
        Known *known = m_known.object(job->id);
        if (known && known->logDir != job->logDir) {
            m_known.remove(job->id);
            known = nullptr;
            hasChanged = true;
        }
        if (known && known->curve && job->progress.state != JobState::Running)
            hasChanged |= std::exchange(known->curve->isStalled, false);
        if (!known || known->finalAddress != job->board.address || !hasEnded(job->progress.state))
            unsettled.append(job);
    }
    m_poller.follow(cluster, unsettled, purpose);
    if (hasChanged)
        emit changed();
}

const LossCurve *LossFeed::curveOf(const QString &jobId) const
{
    const Known *known = m_known.object(jobId);
    return known && known->curve ? &*known->curve : nullptr;
}

QHash<QString, double> LossFeed::latestValues() const
{
    QHash<QString, double> values;
    for (const QString &id : m_known.keys()) {
        if (const LossCurve *curve = curveOf(id))
            values.insert(id, curve->isNan ? qInf() : curve->latestValue);
    }
    return values;
}

std::optional<StepProgress> LossFeed::progressOf(const QString &jobId) const
{
    const Known *known = m_known.object(jobId);
    return known ? known->progress : std::nullopt;
}

void LossFeed::take(const JobPtr &job, const ScalarReading &reading, bool isFinal)
{
    // The curve stays as it was: silence that comes from a broken link says nothing about the job.
    if (reading.error)
        return;
    const LossCurve *shown = curveOf(job->id);
    const std::optional<LossCurve> before = shown ? std::optional(*shown) : std::nullopt;
    std::optional<LossCurve> curve;
    if (const std::optional<ScalarSeries> own = ownLossIn(reading, *job)) {
        curve = LossCurve::of(*job, *own, QDateTime::currentSecsSinceEpoch());
        curve->isStale = reading.isStale;
    } else if (reading.keys.isEmpty()) {
        // A TensorBoard that has restarted has nothing at first.
        curve = before;
    }
    const std::optional<StepProgress> progress = progressIn(reading, *job);
    const bool hasMoved = progress != progressOf(job->id);
    const bool isOver = isFinal && hasEnded(job->progress.state);
    m_known.insert(job->id,
                   new Known{curve, job->logDir, isOver ? std::optional(job->board.address) : std::nullopt, progress});
    if (curve != before || hasMoved)
        emit changed();
}

} // namespace gpuperch
