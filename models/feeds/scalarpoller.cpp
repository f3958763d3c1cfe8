#include "models/feeds/scalarpoller.h"

#include "models/domain/cluster.h"

namespace gpuperch {
namespace {

constexpr int maxReadingsAtOnce = 3;
// TensorBoard answers before it has loaded everything, and may well begin with nothing.
constexpr int repeatsUntilFinal = 3;
constexpr int emptyRepeatsUntilFinal = 24;

/// Soon at first, since a new TensorBoard takes some seconds to listen; in the end after twelve intervals.
std::chrono::milliseconds pauseAfterFailures(int failures, std::chrono::milliseconds interval)
{
    return interval * std::min(1 << std::min(failures / 4, 6), 60) / 5;
}

} // namespace

ScalarPoller::ScalarPoller(ScalarChooser choose, PollingPace pace) : m_choose(std::move(choose)), m_pace(pace)
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &ScalarPoller::readNext);
}

ScalarPoller::~ScalarPoller() = default;

void ScalarPoller::follow(const std::shared_ptr<Cluster> &cluster, const QList<JobPtr> &jobs)
{
    if (cluster != m_cluster) {
        m_targets.clear();
        m_cluster = cluster;
    }
    // Moved as nodes, because readings under way refer to their targets.
    std::map<QString, Target> kept;
    for (const JobPtr &job : jobs) {
        if (job->board.address.isEmpty() || !cluster || !cluster->forwards())
            continue;
        auto known = m_targets.extract(job->id);
        if (!known || known.mapped().job->board.address != job->board.address) {
            kept.try_emplace(job->id, Target{.job = job, .due = QDeadlineTimer(m_pace.delay)});
            continue;
        }
        Target &target = known.mapped();
        target.job = job;
        if (target.due.isForever() && !hasEnded(job->progress.state))
            target.due.setRemainingTime(m_pace.delay);
        kept.insert(std::move(known));
    }
    m_targets = std::move(kept);
    schedule();
}

void ScalarPoller::startOver()
{
    for (auto &[id, target] : m_targets) {
        if (target.reader)
            target.reader->cancel();
        target.due.setRemainingTime(m_pace.delay);
        target.repeats = 0;
    }
    schedule();
}

ScalarPoller::Target *ScalarPoller::nextTarget()
{
    Target *next = nullptr;
    int reading = 0;
    for (auto &[id, target] : m_targets) {
        if (target.isReading())
            ++reading;
        else if (!target.due.isForever() && (!next || target.due < next->due))
            next = &target;
    }
    return reading < maxReadingsAtOnce ? next : nullptr;
}

void ScalarPoller::schedule()
{
    if (const Target *next = nextTarget())
        m_timer.start(static_cast<int>(next->due.remainingTime()));
    else
        m_timer.stop();
}

void ScalarPoller::readNext()
{
    Target *target = nextTarget();
    if (target && target->due.hasExpired()) {
        if (!target->reader) {
            const Result<Forward *> forward = m_cluster->forwards()->toAddress(target->job->board.address, nullptr);
            if (!forward) {
                take(*target, {.error = forward.error()});
                return;
            }
            target->reader = std::make_unique<ScalarReader>(*forward, m_choose);
        }
        target->reader->read([this, target](const ScalarReading &reading) { take(*target, reading); });
    }
    schedule();
}

void ScalarPoller::take(Target &target, const ScalarReading &reading)
{
    const JobPtr job = target.job;
    const bool isRepeat = std::exchange(target.last, reading) == reading;
    target.repeats = isRepeat && !reading.error && hasEnded(job->progress.state) ? target.repeats + 1 : 0;
    target.failures = reading.error ? target.failures + 1 : 0;
    const bool isFinal = target.repeats >= (reading.keys.isEmpty() ? emptyRepeatsUntilFinal : repeatsUntilFinal);
    if (isFinal) {
        target.due = QDeadlineTimer::Forever;
        target.reader.reset();
    } else {
        target.due.setRemainingTime(reading.error ? pauseAfterFailures(target.failures, m_pace.interval)
                                                  : m_pace.interval);
    }
    schedule();
    // Last, since a receiver may follow other jobs.
    emit read(job, reading, isFinal);
}

} // namespace gpuperch
