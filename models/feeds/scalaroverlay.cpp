#include "models/feeds/scalaroverlay.h"

#include "models/rules/metrics/losschoice.h"
#include "models/rules/metrics/series.h"

#include <QDateTime>

namespace gpuperch {
namespace {

constexpr qsizetype maxOverlaidSeries = 16;

QString seriesName(const Job &job, const ScalarKey &key, bool hasOtherJobs, bool hasOtherRuns)
{
    if (!hasOtherRuns || key.run == u'.')
        return job.name;
    return hasOtherJobs ? u"%1 · %2"_s.arg(job.name, key.run) : key.run;
}

} // namespace

ScalarOverlay::ScalarOverlay(PollingPace pace)
    : m_poller([this](const QList<ScalarKey> &keys) { return wantedAmong(keys, tagAmong(allKeys() + keys)); },
               ScalarPoller::Span::WholeDirectory, pace)
{
    connect(&m_poller, &ScalarPoller::read, this, &ScalarOverlay::take);
}

void ScalarOverlay::follow(const std::shared_ptr<Cluster> &cluster, const QList<JobPtr> &jobs, bool isPolling)
{
    const bool isSameCluster = std::exchange(m_cluster, cluster) == cluster;
    const qsizetype runsBefore = runsPerJob();
    bool hasLostReading = false;
    bool hasMovedLogs = false;
    for (const JobPtr &before : std::exchange(m_jobs, jobs)) {
        const auto now = std::ranges::find(jobs, before->id, &Job::id);
        const bool hasMoved = now != jobs.end() && (*now)->logDir != before->logDir;
        hasMovedLogs |= hasMoved;
        if (!isSameCluster || now == jobs.end() || hasMoved)
            hasLostReading |= m_readings.remove(before->id);
    }
    m_poller.follow(cluster, isPolling ? jobs : QList<JobPtr>(), FilePlace::Reading);
    if (hasMovedLogs || runsPerJob() != runsBefore)
        m_poller.startOver();
    if (hasLostReading)
        settleTag();
}

void ScalarOverlay::choose(const QString &tag)
{
    m_chosenTag = tag;
    settleTag();
    emit changed();
}

QStringList ScalarOverlay::tags() const
{
    const QList<ScalarKey> keys = allKeys();
    QStringList tags;
    std::ranges::transform(keys, std::back_inserter(tags), &ScalarKey::tag);
    tags.removeDuplicates();
    tags.sort(Qt::CaseInsensitive);
    if (const QList<ScalarKey> loss = chooseLoss(keys); !loss.isEmpty())
        tags.move(tags.indexOf(loss.first().tag), 0);
    return tags;
}

QList<ChartSeries> ScalarOverlay::series() const
{
    QList<ChartSeries> lines;
    for (const JobPtr &job : m_jobs) {
        DatedReading reading = m_readings.value(job->id);
        reading.series.removeIf([this](const ScalarSeries &series) { return series.key.tag != m_tag; });
        std::ranges::sort(reading.series, {}, [](const ScalarSeries &series) { return series.key.run; });
        // Only if all its runs have: earlier attempts fall silent as a matter of course.
        const bool isStalled = std::ranges::all_of(reading.series, [&](const ScalarSeries &series) {
            return hasStoppedWriting(*job, series.points, reading.readAt);
        });
        for (const auto &[key, points] : std::as_const(reading.series))
            lines.append(
                {job->id, seriesName(*job, key, m_jobs.size() > 1, reading.series.size() > 1), key, points, isStalled});
    }
    return lines;
}

const ScalarReading *ScalarOverlay::readingOf(const QString &jobId) const
{
    const auto reading = m_readings.constFind(jobId);
    return reading == m_readings.cend() ? nullptr : &*reading;
}

qsizetype ScalarOverlay::runsPerJob() const
{
    return std::max<qsizetype>(maxOverlaidSeries / std::max<qsizetype>(m_jobs.size(), 1), 2);
}

void ScalarOverlay::take(const JobPtr &job, const ScalarReading &reading)
{
    DatedReading &known = m_readings[job->id];
    known.error = reading.error;
    if (!reading.error || !reading.keys.isEmpty())
        known.keys = reading.keys;
    if (!reading.error) {
        known.series = reading.series;
        known.damage = reading.damage;
        known.readAt = QDateTime::currentSecsSinceEpoch();
    }
    settleTag();
    emit changed();
}

void ScalarOverlay::settleTag()
{
    const QString tag = tagAmong(allKeys());
    if (std::exchange(m_tag, tag) == tag)
        return;
    const auto lacksTag = [&tag](const ScalarReading &reading) {
        return (reading.series.isEmpty() || reading.series.first().key.tag != tag)
               && !runsWithTag(reading.keys, tag).isEmpty();
    };
    if (std::ranges::any_of(std::as_const(m_readings), lacksTag))
        m_poller.startOver();
}

QList<ScalarKey> ScalarOverlay::allKeys() const
{
    QList<ScalarKey> keys;
    for (const ScalarReading &reading : m_readings)
        keys += reading.keys;
    return keys;
}

QString ScalarOverlay::tagAmong(const QList<ScalarKey> &keys) const
{
    if (keys.isEmpty())
        return {};
    if (std::ranges::find(keys, m_chosenTag, &ScalarKey::tag) != keys.end())
        return m_chosenTag;
    const QList<ScalarKey> loss = chooseLoss(keys);
    return loss.isEmpty() ? std::ranges::min(keys, {}, &ScalarKey::tag).tag : loss.first().tag;
}

QList<ScalarKey> ScalarOverlay::wantedAmong(const QList<ScalarKey> &keys, const QString &tag) const
{
    const QList<ScalarKey> runs = runsWithTag(keys, tag);
    // If some must be left out, those that train are not among them.
    QList<ScalarKey> wanted = chooseLoss(runs).mid(0, runsPerJob());
    for (const ScalarKey &key : runs) {
        if (wanted.size() < runsPerJob() && !wanted.contains(key))
            wanted.append(key);
    }
    return wanted;
}

} // namespace gpuperch
