#include "models/feeds/scalarpoller.h"

#include "models/domain/cluster.h"
#include "models/feeds/boardscalarreader.h"
#include "models/feeds/filescalarreader.h"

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

/// Returns whether a reader that was made for the job as it was serves for the job as it is.
bool servesStill(const Job &before, const Job &now, bool usesBoard)
{
    return before.board.address == now.board.address
           && (usesBoard || (before.logDir == now.logDir && before.progress.state == now.progress.state));
}

} // namespace

ScalarPoller::ScalarPoller(ScalarChooser choose, Span span, PollingPace pace)
    : m_choose(std::move(choose)), m_span(span), m_pace(pace), m_timer(*pace.clock, [this] { readNext(); })
{
}

ScalarPoller::~ScalarPoller() = default;

bool ScalarPoller::canRead(Cluster &cluster, const Job &job)
{
    return canReadCurveFiles(cluster, job) || (!job.board.address.isEmpty() && cluster.forwards());
}

void ScalarPoller::follow(const std::shared_ptr<Cluster> &cluster, const QList<JobPtr> &jobs,
                          FilePlace::Purpose purpose)
{
    if (cluster != m_cluster || purpose != m_purpose) {
        m_targets.clear();
        m_cluster = cluster;
        m_purpose = purpose;
    }
    // Moved as nodes, because readings under way refer to their targets.
    std::map<QString, Target> kept;
    for (const JobPtr &job : cluster ? jobs : QList<JobPtr>()) {
        if (!canRead(*cluster, *job))
            continue;
        const bool hasFiles = canReadCurveFiles(*cluster, *job);
        auto known = m_targets.extract(job->id);
        if (!known || !servesStill(*known.mapped().job, *job, known.mapped().usesBoard)) {
            postpone(kept.try_emplace(job->id, Target{.job = job, .usesBoard = !hasFiles}).first->second, m_pace.delay);
            continue;
        }
        Target &target = known.mapped();
        target.job = job;
        if (!target.due && target.usesBoard && !hasEnded(job->progress.state))
            postpone(target, m_pace.delay);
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
        postpone(target, m_pace.delay);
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
        else if (target.due && (!next || target.due < next->due))
            next = &target;
    }
    return reading < maxReadingsAtOnce ? next : nullptr;
}

void ScalarPoller::schedule()
{
    if (const Target *next = nextTarget())
        m_timer.start(std::max(*next->due - m_pace.clock->elapsed(), {}));
    else
        m_timer.stop();
}

void ScalarPoller::readNext()
{
    Target *target = nextTarget();
    if (target && target->due <= m_pace.clock->elapsed()) {
        if (!target->reader && !target->usesBoard) {
            const TimeWindow window = m_span == Span::OwnPoints ? TimeWindow::of(*target->job) : TimeWindow();
            target->reader = std::make_unique<FileScalarReader>(*m_cluster, target->job, m_purpose, window, m_choose);
        }
        if (!target->reader) {
            const Result<Forward *> forward = m_cluster->forwards()->toAddress(target->job->board.address, nullptr);
            if (!forward) {
                take(*target, {.error = forward.error()});
                return;
            }
            target->reader = std::make_unique<BoardScalarReader>(*forward, m_choose);
        }
        target->reader->read([this, target](const ScalarReading &reading) { take(*target, reading); });
    }
    schedule();
}

void ScalarPoller::take(Target &target, const ScalarReading &reading)
{
    const JobPtr job = target.job;
    const bool isRefused = !target.usesBoard && reading.error
                           && (reading.error->kind == Error::Forbidden || reading.error->kind == Error::Incompatible);
    if (isRefused && !job->board.address.isEmpty() && m_cluster->forwards()) {
        target.usesBoard = true;
        target.reader.reset();
        schedule();
        return;
    }
    const bool isRepeat = std::exchange(target.last, reading) == reading;
    target.repeats = isRepeat && !reading.error && hasEnded(job->progress.state) ? target.repeats + 1 : 0;
    target.failures = reading.error ? target.failures + 1 : 0;
    const bool isFinal = target.usesBoard
                             ? target.repeats >= (reading.keys.isEmpty() ? emptyRepeatsUntilFinal : repeatsUntilFinal)
                         : reading.error ? isRefused && job->progress.state != JobState::Running
                                         : reading.isSettled;
    if (isFinal) {
        target.due.reset();
        target.reader.reset();
    } else {
        postpone(target, reading.error ? pauseAfterFailures(target.failures, m_pace.interval) : m_pace.interval);
    }
    schedule();
    // Last, since a receiver may follow other jobs.
    emit read(job, reading, isFinal);
}

} // namespace gpuperch
