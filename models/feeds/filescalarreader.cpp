#include "models/feeds/filescalarreader.h"

#include "base/filenames.h"
#include "models/curves/curvesync.h"
#include "models/rules/input/runfolder.h"
#include "models/rules/metrics/progress.h"
#include "models/rules/metrics/series.h"

namespace gpuperch {

namespace {

// A look at the list must not fetch gigabytes of images.
constexpr qint64 maxGlanceBytes = 128 * 1024 * 1024;

// The cluster's log gets a bar only when 16 KiB of it have gathered. The file has it at once.
std::optional<StepProgress> barOfRun(RemoteShell &shell, const QString &runDir)
{
    const QByteArray folder = shellWord(bytesOfFileName(runDir) + '/' + runFilesFolder);
    return progressInOutput(
        shell
            .ask("cd " + folder
                 + " || return\nfor file in output.log output-chief-0.log output-master-0.log "
                   "output-worker-0.log output-*.log; do [ ! -e \"$file\" ] || break; done\ntail -c 32768 \"$file\"")
            .value_or(QByteArray()));
}

} // namespace

FileScalarReader::FileScalarReader(Cluster &cluster, JobPtr job, FilePlace::Purpose purpose, const TimeWindow &window,
                                   ScalarChooser choose)
    : m_cluster(cluster),
      m_job(std::move(job)),
      m_source(CurveSource::of(*m_job).value_or(CurveSource())),
      m_purpose(purpose),
      m_window(window),
      m_choose(std::move(choose))
{
}

void FileScalarReader::plan(Steps &steps, ScalarReading &reading)
{
    const bool runs = m_job->progress.state == JobState::Running;
    const bool hasPod = runs || !m_job->board.address.isEmpty();
    const bool reaches = hasPod || (m_purpose != FilePlace::Glancing && mayHaveRun(*m_job));
    if (reaches && !m_session)
        steps.add(std::bind_front(&FileScalarReader::open, this, &steps));
    if (reaches)
        steps.add(std::bind_front(&FileScalarReader::sync, this, &steps, std::ref(reading)));
    reading.isStale = !reaches && mayHaveRun(*m_job);
    steps.add(std::bind_front(&FileScalarReader::readKeys, this, &steps, std::ref(reading)));
    steps.add(std::bind_front(&FileScalarReader::readSeries, this, &steps, std::ref(reading)));
}

void FileScalarReader::open(QObject *owner, const Callback<void> &next)
{
    m_cluster.files()->open(FilePlace::of(m_job->ref(), m_source.folder, m_purpose), owner, {},
                            [this, next](const Result<FileSession *> &session) {
                                m_session.reset(session.value_or(nullptr));
                                if (m_session)
                                    m_session->setParent(nullptr);
                                next(ignoringNotFound(session));
                            });
}

void FileScalarReader::sync(QObject *owner, ScalarReading &reading, const Callback<void> &next)
{
    if (!m_session) {
        next({});
        return;
    }
    const qint64 limit = m_purpose == FilePlace::Glancing ? maxGlanceBytes : std::numeric_limits<qint64>::max();
    const auto work = [source = m_source, job = m_job, limit](RemoteShell &shell) {
        CurveCache cache;
        return syncCurves(shell, cache, {source}, limit)
            .and_then([&](const QList<Result<void>> &outcomes) -> Result<ScalarReading> {
                const Result<void> &outcome = outcomes.first();
                if (!outcome && (outcome.error().kind != Error::Refused || cache.keysOf(source.key).isEmpty()))
                    return failure(outcome.error());
                cache.setComplete(source.key, hasEnded(job->progress.state));
                const bool hasBar = !job->runDir.isEmpty() && job->progress.state == JobState::Running;
                return ScalarReading{.damage = outcome ? QString() : outcome.error().message,
                                     .bar = hasBar ? barOfRun(shell, job->runDir) : std::nullopt};
            });
    };
    m_session->call<ScalarReading>(work, owner, [this, &reading, next](const Result<ScalarReading> &found) {
        // Its pod may have gone, and the next reading finds another.
        if (!found)
            m_session.reset();
        next(found.map([&reading](const ScalarReading &beside) { reading = beside; }));
    });
}

void FileScalarReader::readKeys(QObject *owner, ScalarReading &reading, const Callback<void> &next)
{
    using Found = std::pair<QList<ScalarKey>, bool>;
    const auto work = [key = m_source.key] {
        CurveCache cache;
        const Found found(cache.keysOf(key).mid(0, maxScalarKeys), cache.isComplete(key));
        return cache.status().map([&found] { return found; });
    };
    new Task<Found>(owner, work, [this, &reading, next](const Result<Found> &found) {
        next(found.map([&](const Found &stored) {
            reading.keys = stored.first;
            reading.isStale &= !stored.second;
            reading.isSettled = m_job->progress.state != JobState::Running && !reading.isStale;
        }));
    });
}

void FileScalarReader::readSeries(QObject *owner, ScalarReading &reading, const Callback<void> &next)
{
    const auto work = [source = m_source.key, keys = m_choose(reading.keys), window = m_window] {
        CurveCache cache;
        QList<ScalarSeries> all;
        for (const ScalarKey &key : keys) {
            if (const ScalarPoints points = cache.pointsOf(source, key, window); !points.isEmpty())
                all.append({key, downsampled(points, maxScalarPoints)});
        }
        return cache.status().map([&all] { return all; });
    };
    new Task<QList<ScalarSeries>>(owner, work, [&reading, next](const Result<QList<ScalarSeries>> &series) {
        next(series.map([&reading](const QList<ScalarSeries> &found) { reading.series = found; }));
    });
}

bool canReadCurveFiles(Cluster &cluster, const Job &job)
{
    return cluster.files() && CurveSource::of(job);
}

} // namespace gpuperch
