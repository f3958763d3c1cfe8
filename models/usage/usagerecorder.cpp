#include "models/usage/usagerecorder.h"

#include "base/logging.h"
#include "base/task.h"
#include "models/domain/accessreview.h"
#include "models/domain/cluster.h"
#include "models/storage/storedfile.h"

namespace gpuperch {
namespace {

constexpr std::chrono::seconds recorderBeat(15);
constexpr std::chrono::seconds pauseAfterChange(1);
// A longer silence of our own means that the computer slept, or that the program was stopped.
constexpr qint64 longestBeat = 2 * recorderBeat.count();
// By then each watch has been renewed, or has been found dead.
constexpr qint64 doubtAfterSleep = 90;
constexpr qint64 pauseWithoutReadings = 600;
// More would stall the window, and are tallied on another thread.
constexpr qsizetype mostJobsTalliedAtOnce = 2000;

// Each running pod is a row to write, so many are written less often.
qint64 ledgerPauseFor(qsizetype runningPods)
{
    return runningPods == 0
               ? 60
               : std::clamp<qint64>(runningPods / 50, recorderBeat.count(), longestLedgerDelay - longestBeat);
}

/// Returns a sentence for the user if a damaged ledger had to be set aside first.
Result<QString> writeToLedger(const QString &path, const LedgerEntry &entry)
{
    bool isDamaged = false;
    const auto attempt = [&] {
        Ledger ledger(path, Ledger::Mode::Write);
        ledger.write(entry);
        isDamaged = ledger.isDamaged();
        return ledger.status();
    };
    if (const Result<void> first = attempt(); !isDamaged)
        return first.map([] { return QString(); });
    return setAside(path).and_then([&](const QString &notice) { return attempt().map([&] { return notice; }); });
}

} // namespace

UsageRecorder::UsageRecorder(std::shared_ptr<Cluster> cluster, const JobStore &store, JobScope scope, QString path,
                             Clock &clock)
    : m_cluster(std::move(cluster)), m_store(store), m_scope(std::move(scope)), m_path(std::move(path)), m_clock(clock)
{
    QObject *owner = m_connections.get();
    connect(&store, &JobStore::jobsChanged, owner, [this](const auto &changes) { noteChanges(changes); });
    connect(&store, &JobStore::statusChanged, owner, [this] { noteStatus(); });
    connect(&store, &JobStore::cleared, owner, [this] { m_tally.endAll(m_seenUntil); });
    if (AccessReview *rights = m_cluster->accessReview())
        rights->watchUser(owner, [this] { startAfresh(); });
    m_awakeAt = m_clock.secondsSinceEpoch();
    noteStatus();
    m_beat.start(recorderBeat);
}

UsageRecorder::~UsageRecorder()
{
    std::ignore = finish();
}

Result<void> UsageRecorder::finish()
{
    if (!std::exchange(m_connections, nullptr))
        return {};
    m_beat.stop();
    m_soon.stop();
    for (std::unique_ptr<QObject> *owner : {&m_identifying, &m_modelWatch, &m_readings, &m_writing})
        owner->reset();
    if (!m_identity)
        return {};
    // The outcome of a write that was under way is not known, and writing it again does no harm.
    takeBackUnwritten();
    confirm();
    return writeToLedger(m_path, takeEntry(true)).map([](const QString &) {});
}

// Pods are tallied only once it is known whose they are.
void UsageRecorder::identify()
{
    if (m_identity || m_identifying || m_status.state != FeedStatus::Live)
        return;
    m_identifying = std::make_unique<QObject>();
    identifyCluster(*m_cluster, m_identifying.get(), [this](const Result<ClusterIdentity> &identity) {
        if (identity)
            tallyList(*identity);
        else
            m_identifying.release()->deleteLater();
    });
}

void UsageRecorder::tallyList(const ClusterIdentity &identity)
{
    if (const auto former = std::exchange(m_formerIdentity, identity); former && former->isSameAs(identity))
        m_formerJobs.clear();
    const auto tally = [jobs = m_store.jobsById(), former = m_formerJobs, now = m_clock.secondsSinceEpoch()] {
        PodTally made;
        for (const JobPtr &job : jobs) {
            if (!former.contains(job->id))
                made.note({nullptr, job}, now, now);
        }
        return made;
    };
    const auto missed = std::make_shared<std::vector<JobChange>>();
    const auto adopt = [this, identity, missed](const Result<PodTally> &made) {
        m_store.disconnect(m_identifying.get());
        m_identifying.release()->deleteLater();
        m_formerIdentity.reset();
        m_identity = identity;
        m_tally = *made;
        if (m_tally.runningCount() > 0)
            watchModels();
        noteChanges(*missed);
    };
    if (m_store.jobsById().size() <= mostJobsTalliedAtOnce) {
        adopt(tally());
        return;
    }
    new Task<PodTally>(m_identifying.get(), tally, adopt);
    connect(&m_store, &JobStore::jobsChanged, m_identifying.get(), [missed](const std::vector<JobChange> &changes) {
        missed->insert(missed->end(), changes.begin(), changes.end());
    });
    connect(&m_store, &JobStore::cleared, m_identifying.get(), [this] { m_identifying.reset(); });
}

// The kubeconfig has changed, and the context may now name another cluster, whose jobs will replace those in the list.
void UsageRecorder::startAfresh()
{
    m_soon.stop();
    for (std::unique_ptr<QObject> *owner : {&m_identifying, &m_modelWatch, &m_readings, &m_writing})
        owner->reset();
    if (m_identity) {
        takeBackUnwritten();
        confirm();
        takeOutcome(writeToLedger(m_path, takeEntry(true)));
        m_formerIdentity = std::exchange(m_identity, {});
    }
    m_formerJobs = {m_store.jobsById().keyBegin(), m_store.jobsById().keyEnd()};
    m_tally = {};
    m_unwritten = {};
    m_models.reset();
    m_seenUntil = m_observedSince = m_writtenUntil = m_readsAgainAt = 0;
    identify();
}

void UsageRecorder::noteChanges(const std::vector<JobChange> &changes)
{
    if (!m_identity)
        return;
    confirm();
    const qsizetype wereRunning = m_tally.runningCount();
    for (const JobChange &change : changes) {
        if (!m_formerJobs.contains((change.after ? change.after : change.before)->id))
            m_tally.note(change, m_seenUntil, m_awakeAt);
    }
    const bool hasNews = m_tally.hasEnded() || m_tally.runningCount() != wereRunning;
    if (hasNews)
        watchModels();
    watchReadings();
    if ((hasNews || m_writtenUntil == 0) && !m_soon.isActive() && !m_trouble)
        m_soon.start(pauseAfterChange);
}

void UsageRecorder::noteStatus()
{
    endObservation();
    m_status = m_store.status();
    identify();
    confirm();
}

// Everything that happens calls this first, since any of it may be the first thing to happen after a sleep.
void UsageRecorder::confirm()
{
    const qint64 now = m_clock.secondsSinceEpoch();
    if (std::abs(now - std::exchange(m_awakeAt, now)) > longestBeat) {
        endObservation();
        m_doubtsUntil = now + doubtAfterSleep;
        m_writtenUntil = std::min(m_writtenUntil, now);
    }
    if (!m_identity || m_status.state != FeedStatus::Live || now < m_doubtsUntil)
        return;
    m_observedSince = m_observedSince == 0 ? now : m_observedSince;
    m_seenUntil = now;
}

void UsageRecorder::endObservation()
{
    m_unwritten.observations += currentObservations();
    m_observedSince = 0;
}

// A live list with an error lacks the pods, or some namespaces. It is complete for the teams whose pods it has shown.
QList<Observation> UsageRecorder::currentObservations() const
{
    const Period period{m_observedSince, m_seenUntil};
    if (m_observedSince == 0 || period.isEmpty())
        return {};
    if (!m_status.error)
        return {{m_scope.nameSpace, period}};
    QList<Observation> observations;
    for (const QString &team : m_tally.teams())
        observations.append({team, period});
    return observations;
}

void UsageRecorder::beat()
{
    m_beat.start(recorderBeat);
    identify();
    confirm();
    watchReadings();
    write();
}

void UsageRecorder::watchModels()
{
    UsageHistory *history = m_cluster->usageHistory();
    if (!history || m_modelWatch || m_models)
        return;
    m_modelWatch = std::make_unique<QObject>();
    history->watchModels(m_modelWatch.get(), [this](const NodeModels &models) {
        if (models.status.state == FeedStatus::Loading)
            return;
        // A node that has gone is remembered, since its last pods may not have been written yet.
        if (!m_models)
            m_models.emplace();
        m_models->insert(models.byNode);
        if (m_modelWatch && models.status.error && models.status.error->kind == Error::Forbidden)
            m_modelWatch.release()->deleteLater();
    });
}

// GPUs are read only while some are held, and rarely where there is nothing to read.
void UsageRecorder::watchReadings()
{
    Telemetry *telemetry = m_cluster->telemetry();
    if (m_tally.runningCount() == 0 || m_clock.secondsSinceEpoch() < m_readsAgainAt) {
        m_readings.reset();
    } else if (telemetry && !m_readings) {
        m_readings = std::make_unique<QObject>();
        telemetry->watchUtilisation(m_scope.nameSpace, m_readings.get(), [this](const Utilisation &utilisation) {
            confirm();
            m_tally.note(utilisation);
            if (utilisation.status.state == FeedStatus::Unavailable)
                m_readsAgainAt = m_clock.secondsSinceEpoch() + pauseWithoutReadings;
        });
    }
}

// An observation is written together with the running pods, so that the ledger never claims more than it holds.
LedgerEntry UsageRecorder::takeEntry(bool withRunning)
{
    LedgerEntry entry{*m_identity, m_tally.takeEnded()};
    if (!m_unwritten.ended.isEmpty())
        entry.ended = std::exchange(m_unwritten.ended, {}) + entry.ended;
    if (withRunning) {
        entry.running = m_tally.takeRunning(m_seenUntil);
        entry.runningSince = std::exchange(m_writtenUntil, m_seenUntil);
        entry.observations = std::exchange(m_unwritten.observations, {}) + currentObservations();
    }
    for (QList<PodUse> *uses : {&entry.ended, &entry.running}) {
        for (PodUse &use : *uses)
            use.model = m_models ? m_models->value(use.node) : QString();
    }
    return entry;
}

void UsageRecorder::write()
{
    const bool awaitsModels = m_modelWatch && !m_models;
    if (!m_identity || m_writing || awaitsModels)
        return;
    confirm();
    const bool isDue = m_seenUntil - m_writtenUntil >= ledgerPauseFor(m_tally.runningCount()) - 1
                       || !m_unwritten.observations.isEmpty();
    if (!isDue && !m_tally.hasEnded() && m_unwritten.ended.isEmpty())
        return;
    m_beingWritten = takeEntry(isDue);
    m_writing = std::make_unique<QObject>();
    new Task<QString>(
        m_writing.get(), [path = m_path, entry = m_beingWritten] { return writeToLedger(path, entry); },
        [this](const Result<QString> &outcome) {
            m_writing.release()->deleteLater();
            takeOutcome(outcome);
        });
}

void UsageRecorder::takeOutcome(const Result<QString> &outcome)
{
    if (!outcome) {
        qCInfo(lcStorage) << "The ledger could not be written:" << outcome.error().detail;
        takeBackUnwritten();
        if (std::exchange(m_trouble, outcome.error()) != outcome.error())
            emit warned(outcome.error().message);
        return;
    }
    m_beingWritten = {};
    m_trouble.reset();
    if (!outcome->isEmpty()) {
        m_writtenUntil = 0;
        m_damage = Error{Error::Refused, *outcome};
        emit warned(*outcome);
    }
    emit recorded();
}

void UsageRecorder::takeBackUnwritten()
{
    const LedgerEntry entry = std::exchange(m_beingWritten, {});
    m_unwritten.ended = entry.ended + m_unwritten.ended;
    // The current observation will be written again anyway.
    std::ranges::copy_if(entry.observations, std::back_inserter(m_unwritten.observations),
                         [this](const Observation &each) { return each.period.from != m_observedSince; });
    if (!entry.running.isEmpty())
        m_writtenUntil = entry.runningSince;
}

} // namespace gpuperch
