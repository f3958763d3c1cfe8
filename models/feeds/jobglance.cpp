#include "models/feeds/jobglance.h"

#include "base/plainlog.h"
#include "models/rules/input/outputnote.h"

namespace gpuperch {

using namespace std::chrono_literals;

namespace {

constexpr int glanceLines = 30;
// Spares the cluster a request for every row that an arrow key passes over.
constexpr auto glanceDelay = 150ms;
constexpr auto glanceInterval = 4s;
// A progress bar that redraws itself makes lines of any length, all of which each reading fetches.
constexpr qsizetype longTailBytes = 32 * 1024;
constexpr auto longTailInterval = 60s;

/// Returns the replica whose output says most about the job, or null if none has any.
const Replica *tellingReplicaOf(const Job &job)
{
    const auto rank = [&job](const Replica &replica) {
        const bool hasLog = !replica.containers.isEmpty() && replica.containers.first().hasStarted;
        return std::tuple(hasLog, !replica.isSuperseded, replica.progress.state == job.progress.state,
                          !replica.title.startsWith("ps-"_L1));
    };
    const auto best = std::ranges::max_element(job.replicas, {}, rank);
    return best != job.replicas.end() && std::get<0>(rank(*best)) ? &*best : nullptr;
}

} // namespace

JobGlance::JobGlance()
{
    m_nextReading.setSingleShot(true);
    m_nextReading.callOnTimeout(this, &JobGlance::readLastLines);
}

void JobGlance::follow(const std::shared_ptr<Cluster> &cluster, const JobPtr &job, bool mayReadLogs)
{
    const JobPtr before = std::exchange(m_job, cluster ? job : nullptr);
    const bool isOther = !before || !m_job || before->ref() != m_job->ref() || cluster != m_cluster;
    if (isOther || !mayReadLogs) {
        m_reading.reset();
        m_nextReading.stop();
        m_lastLines.clear();
    }
    if (!m_job || cluster != m_cluster)
        m_sampling.reset();
    m_cluster = m_job ? cluster : nullptr;
    followGpus();
    // Without files(), as on YARN, each log comes from its own node, which a laptop often cannot reach.
    if (m_job && mayReadLogs && m_cluster->logs() && m_cluster->files()
        && (isOther || before->replicas != m_job->replicas || before->progress.state != m_job->progress.state))
        m_nextReading.start(glanceDelay);
}

std::optional<JobGlance::GpuUse> JobGlance::gpuUse() const
{
    if (!m_job || !m_sampling || m_job->progress.state != JobState::Running)
        return std::nullopt;
    int count = 0;
    double percents = 0;
    double memoryUsed = 0;
    double memoryTotal = 0;
    for (const GpuReading &gpu : m_utilisation.gpus) {
        if (!gpu.use || gpu.nameSpace != m_job->nameSpace
            || std::ranges::find(m_job->replicas, gpu.pod, &Replica::name) == m_job->replicas.end())
            continue;
        ++count;
        percents += *gpu.use;
        memoryUsed += gpu.memoryTotal ? gpu.memoryUsed.value_or(0) : 0;
        memoryTotal += gpu.memoryUsed ? gpu.memoryTotal.value_or(0) : 0;
    }
    if (count == 0)
        return std::nullopt;
    return GpuUse{percents / count, memoryTotal > 0 ? std::optional(100 * memoryUsed / memoryTotal) : std::nullopt};
}

void JobGlance::readLastLines()
{
    const Replica *replica = tellingReplicaOf(*m_job);
    if (!replica)
        return;
    m_reading = std::make_unique<QObject>();
    m_cluster->logs()->tail(
        m_job->nameSpace, *replica, glanceLines, m_reading.get(), [this](const Result<QByteArray> &tail) {
            if (m_job->progress.state == JobState::Running && !m_nextReading.isActive())
                m_nextReading.start(tail && tail->size() > longTailBytes ? longTailInterval : glanceInterval);
            // The Logs tab says why a log cannot be read.
            const QString lines = tail ? plainLog(withoutOutputNotes(*tail)) : m_lastLines;
            if (std::exchange(m_lastLines, lines) != lines)
                emit changed();
        });
}

// The watch stays while the selection moves within a namespace, since finding a source takes several requests.
void JobGlance::followGpus()
{
    if (!m_job || !m_cluster->telemetry() || m_job->progress.state != JobState::Running
        || (m_job->gpus == 0 && m_job->gpuParts.isEmpty()) || (m_sampling && m_sampledNamespace == m_job->nameSpace))
        return;
    m_sampledNamespace = m_job->nameSpace;
    m_utilisation = {};
    m_sampling = std::make_unique<QObject>();
    m_cluster->telemetry()->watchUtilisation(m_sampledNamespace, m_sampling.get(),
                                             [this](const Utilisation &utilisation) {
                                                 m_utilisation = utilisation;
                                                 emit changed();
                                             });
}

} // namespace gpuperch
