#include "models/feeds/lossfeed.h"

#include "models/rules/input/logdir.h"
#include "models/rules/metrics/losschoice.h"

#include <QDateTime>

namespace gpuperch {
namespace {

constexpr qsizetype maxKnownJobs = 1000;
// Each attempt of a job may write a run of its own, and only their points tell which is the current one.
constexpr qsizetype maxRivalRuns = 4;
// In seconds. A node's clock that runs ahead of the cluster's must not cost a job its last points.
constexpr qint64 clockTolerance = 60;

// A folder with a stamp belongs to another submission, such as a copy that had to go inside this job's directory.
QList<ScalarKey> chooseOwnLoss(QList<ScalarKey> keys)
{
    keys.removeIf([](const ScalarKey &key) { return std::ranges::any_of(key.run.split(u'/'), isStamp); });
    return chooseLoss(keys).mid(0, maxRivalRuns);
}

// A logs directory that was given by hand may hold the points of earlier and later jobs.
QList<ScalarSeries> writtenDuring(const Job &job, QList<ScalarSeries> all)
{
    const auto isOfAnother = [&job](const ScalarPoint &point) {
        return point.wallTime < static_cast<double>(job.createdAt)
               || (job.finishedAt > 0 && point.wallTime > static_cast<double>(job.finishedAt + clockTolerance));
    };
    for (ScalarSeries &series : all)
        series.points.removeIf(isOfAnother);
    all.removeIf([](const ScalarSeries &series) { return series.points.isEmpty(); });
    return all;
}

} // namespace

LossFeed::LossFeed(QObject *parent, PollingPace pace)
    : QObject(parent), m_poller(chooseOwnLoss, pace), m_known(maxKnownJobs)
{
    connect(&m_poller, &ScalarPoller::read, this, &LossFeed::take);
}

void LossFeed::follow(const std::shared_ptr<Cluster> &cluster, const QList<JobPtr> &visibleJobs)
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
    m_poller.follow(cluster, unsettled);
    if (hasChanged)
        emit changed();
}

const LossCurve *LossFeed::curveOf(const QString &jobId) const
{
    const Known *known = m_known.object(jobId);
    return known && known->curve ? &*known->curve : nullptr;
}

void LossFeed::take(const JobPtr &job, const ScalarReading &reading, bool isFinal)
{
    // The curve stays as it was: silence that comes from a broken link says nothing about the job.
    if (reading.error)
        return;
    const LossCurve *shown = curveOf(job->id);
    const std::optional<LossCurve> before = shown ? std::optional(*shown) : std::nullopt;
    std::optional<LossCurve> curve;
    if (const QList<ScalarSeries> own = writtenDuring(*job, reading.series); !own.isEmpty()) {
        const auto lastWritten = [](const ScalarSeries &series) { return series.points.last().wallTime; };
        curve =
            LossCurve::of(*job, *std::ranges::max_element(own, {}, lastWritten), QDateTime::currentSecsSinceEpoch());
    } else if (reading.keys.isEmpty()) {
        // A TensorBoard that has restarted has nothing at first.
        curve = before;
    }
    m_known.insert(job->id, new Known{curve, job->logDir, isFinal ? job->board.address : QString()});
    if (curve != before)
        emit changed();
}

} // namespace gpuperch
