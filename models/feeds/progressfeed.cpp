#include "models/feeds/progressfeed.h"

#include "base/steps.h"
#include "models/feeds/filescalarreader.h"
#include "models/feeds/lossfeed.h"
#include "models/rules/metrics/progress.h"

namespace gpuperch {

using namespace std::chrono_literals;

namespace {

constexpr int barLines = 8;
constexpr auto barDelay = 500ms;
constexpr auto barInterval = 15s;

/// Returns the replica whose log shows the progress, or null.
const Replica *leadingReplicaOf(const Job &job)
{
    const auto leads = [](const Replica &replica) {
        return replica.progress.state == JobState::Running && !replica.title.startsWith("ps-"_L1)
               && !replica.title.startsWith("evaluator-"_L1);
    };
    const auto found = std::ranges::find_if(job.replicas, leads);
    return job.type == JobType::Training && found != job.replicas.end() ? &*found : nullptr;
}

void readBar(Cluster &cluster, const Job &job, QObject *owner,
             const std::function<void(const std::optional<StepProgress> &)> &done)
{
    const Replica *replica = leadingReplicaOf(job);
    // Without files(), as on YARN, each log comes from its own node, which a laptop often cannot reach.
    if (!replica || !cluster.logs() || !cluster.files()) {
        done(std::nullopt);
        return;
    }
    cluster.logs()->tail(job.nameSpace, *replica, barLines, owner, [done](const Result<QByteArray> &tail) {
        done(progressInOutput(tail.value_or(QByteArray())));
    });
}

} // namespace

ProgressFeed::ProgressFeed(Clock &clock) : m_timer(clock, [this] { poll(); }) {}

void ProgressFeed::follow(const std::shared_ptr<Cluster> &cluster, const QList<JobPtr> &visibleJobs)
{
    if (cluster != m_cluster) {
        m_requests.reset();
        m_bars.clear();
        m_cluster = cluster;
    }
    m_jobs = cluster ? visibleJobs : QList<JobPtr>();
    m_jobs.removeIf(
        [](const JobPtr &job) { return !job->runDir.isEmpty() || job->reported || !leadingReplicaOf(*job); });
    m_bars.removeIf([this](const auto &bar) { return std::ranges::find(m_jobs, bar.key(), &Job::id) == m_jobs.end(); });
    const qsizetype known = m_bars.size();
    for (const JobPtr &job : std::as_const(m_jobs))
        m_bars.insert(job->id, m_bars.value(job->id));
    if (m_jobs.isEmpty())
        m_timer.stop();
    else if (m_bars.size() > known)
        m_timer.start(barDelay);
}

void ProgressFeed::poll()
{
    m_requests = std::make_unique<QObject>();
    m_timer.start(barInterval);
    for (const JobPtr &job : std::as_const(m_jobs)) {
        readBar(*m_cluster, *job, m_requests.get(), [this, id = job->id](const std::optional<StepProgress> &bar) {
            if (m_bars.contains(id) && std::exchange(m_bars[id], bar) != bar)
                emit changed();
        });
    }
}

void readProgress(Cluster &cluster, const JobPtr &job, QObject *owner,
                  const std::function<void(const std::optional<StepProgress> &)> &done)
{
    if (job->reported || job->progress.state != JobState::Running) {
        done(job->reported);
    } else if (canReadCurveFiles(cluster, *job) && (job->totalSteps > 0 || !job->runDir.isEmpty())) {
        auto *reader = new FileScalarReader(cluster, job, FilePlace::Glancing, TimeWindow::of(*job), chooseOwnLoss);
        reader->setParent(owner);
        reader->read([=, &cluster](const ScalarReading &reading) {
            reader->deleteLater();
            const std::optional<StepProgress> progress = progressIn(reading, *job);
            progress ? done(progress) : readBar(cluster, *job, owner, done);
        });
    } else {
        readBar(cluster, *job, owner, done);
    }
}

} // namespace gpuperch
