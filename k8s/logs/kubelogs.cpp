#include "k8s/logs/kubelogs.h"

#include "base/text.h"
#include "k8s/rows/failurelogs.h"
#include "k8s/rows/jobwatch.h"
#include "k8s/streams/containerlog.h"
#include "k8s/streams/podwait.h"

#include <map>

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

// Each takes a connection. The other pods wait their turn.
constexpr qsizetype maxPodsAtOnce = 64;
constexpr auto pauseBeforeResuming = 500ms;

struct Wanted
{
    const PodRecord *pod;
    Container container;
    bool isRestarted = false; ///< Its previous attempt is in the same pod.
};

Result<std::vector<Wanted>> wantedBy(const LogQuery &query, const Pods &all)
{
    const Result<Pods> chosen = podsCalled(query.replica, all);
    if (!chosen)
        return failure(chosen.error());
    std::vector<Wanted> wanted;
    std::optional<Error> mismatch;
    for (const PodRecord *pod : *chosen) {
        const Result<Container> container = containerCalled(query.container, *pod);
        if (!container) {
            mismatch = container.error();
            continue;
        }
        const auto isLaterAttempt = [pod](const PodRecord *other) { return isSuperseded(*pod, {other}); };
        const auto laterAttempts = std::ranges::count_if(all, isLaterAttempt);
        const bool isNamed = pod->name == query.replica;
        if (query.isPrevious && container->restarts > 0 && (laterAttempts == 0 || isNamed))
            wanted.push_back({pod, *container, true});
        else if (query.isPrevious ? laterAttempts == 1 : laterAttempts == 0 || isNamed)
            wanted.push_back({pod, *container});
    }
    if (wanted.empty() && mismatch)
        return failure(*mismatch);
    if (wanted.empty() && query.isPrevious)
        return failure({Error::NotFound, Tr::tr("There is no previous attempt.")});
    std::ranges::sort(wanted, {}, [](const Wanted &each) {
        return std::tuple(!each.pod->isActive(), -each.pod->createdAt, each.pod->name);
    });
    return wanted;
}

/// Reads what the pods have written so far, merges that by time, and then follows each of them and any that come.
class JobLog final : public LogStream
{
public:
    JobLog(Cache &cache, const JobRef &job, LogQuery query, QObject *owner)
        : LogStream(owner),
          m_query(std::move(query)),
          m_watches(cache, {}, [this] { reconsider(); }),
          m_watch(m_watches, job)
    {
    }

private:
    struct Source
    {
        enum State { Idle, Reading, Done };

        std::unique_ptr<ContainerLog> log;
        QString title;
        State state = Idle;
        int attempt = 0;
        int failures = 0;
        qint64 turn = 0; ///< When it was last read, among all the readings.
        bool hasCaughtUp = false;
    };

    [[nodiscard]] bool follows() const { return m_query.follows && !m_query.isPrevious; }

    void reconsider()
    {
        if (m_hasFinished)
            return;
        if (const std::optional<Destination> absent = m_watch.destinationIfMissing()) {
            const std::optional<Error> &error = absent->status.error;
            const bool mayPass = !error || (follows() && error->kind == Error::Unreachable);
            if (!mayPass && !isReading())
                finish(m_hasGiven && error->kind == Error::NotFound ? Result<void>() : failure(*error));
            else if (error && mayPass)
                setWaiting(error->message);
            return;
        }
        const JobSnapshot now = m_watch.snapshot();
        const Pods pods = m_watch.allPods();
        const Result<std::vector<Wanted>> wanted = wantedBy(m_query, pods);
        if (!wanted) {
            finish(failure(wanted.error()));
            return;
        }
        m_takesTurns = std::ssize(*wanted) > maxPodsAtOnce;
        m_isMerged |= wanted->size() > 1 || (m_query.replica.isEmpty() && now.job.podCount > 1);
        bool isAnyToCome = false;
        std::vector<Wanted> inTurn = *wanted;
        std::ranges::stable_sort(inTurn, {}, [this](const Wanted &each) {
            const auto source = m_sources.find(each.pod->uid);
            return source == m_sources.end() ? 0 : source->second.turn;
        });
        for (const Wanted &each : inTurn) {
            if (each.container.hasStarted)
                advance(each, now.job.row.nameSpace);
            isAnyToCome |=
                each.container.hasStarted ? m_sources[each.pod->uid].state != Source::Done : each.pod->isActive();
        }
        if (!isReading())
            pauseOrEnd(jobRow(now.job, &now.jobPods, {lookupIn(now.events)}).progress, *wanted, isAnyToCome);
    }

    void pauseOrEnd(const Progress &job, const std::vector<Wanted> &wanted, bool isAnyToCome)
    {
        if (m_isCatchingUp && !m_sources.empty()) {
            m_isCatchingUp = false;
            std::ranges::stable_sort(m_backlog, {}, &LogPiece::nanoseconds);
            give(std::exchange(m_backlog, {}));
            m_watches.touch();
            return;
        }
        const bool isOnePod =
            wanted.size() == 1 && (wanted.front().pod->name == m_query.replica || wanted.front().container.isInit);
        const bool mayGetPods = job.state < JobState::Succeeded && !isOnePod;
        const QString why = job.state == JobState::Suspended ? Tr::tr("The job is suspended.") : job.message;
        if (m_fault && !isAnyToCome)
            finish(failure(*m_fault));
        else if (follows() && !isAnyToCome && mayGetPods && job.reason == Reason::None
                 && (job.state == JobState::Running || (m_hasGiven && why.isEmpty())))
            setWaiting({});
        else if (follows() && (isAnyToCome || mayGetPods))
            setWaiting(!why.isEmpty() || job.state == JobState::Running ? why
                                                                        : Tr::tr("Waiting for the job to start."));
        else if (m_sources.empty() || (m_loss && !m_hasGiven))
            finish(failure(m_loss.value_or(
                Error{Error::NotFound, (job.state >= JobState::Succeeded && wanted.empty()
                                            ? Tr::tr("Its pods are gone, and their logs with them.")
                                            : Tr::tr("It has not started, so there is no log. %1").arg(why))
                                           .trimmed()})));
        else
            finish({});
    }

    void advance(const Wanted &wanted, const QString &nameSpace)
    {
        Source &source = m_sources[wanted.pod->uid];
        if (!source.log) {
            LogQuery query = m_query;
            query.isPrevious = wanted.isRestarted;
            // A pod that comes later is read from its beginning.
            query.tailLines = m_isCatchingUp ? query.tailLines : -1;
            source.log = std::make_unique<ContainerLog>(
                m_watches.reader(), PodContainer{nameSpace, wanted.pod->name, wanted.container.name}, query);
            source.title = wanted.pod->title.isEmpty() ? wanted.pod->name : wanted.pod->title;
        }
        // A container that has been started again has more to give.
        const int attempt = 2 * wanted.container.restarts + (wanted.container.hasEnded ? 1 : 0);
        if (source.state == Source::Done && follows() && std::exchange(source.attempt, attempt) != attempt)
            source.state = Source::Idle;
        if (source.state != Source::Idle || (m_isCatchingUp && source.hasCaughtUp) || m_readings >= maxPodsAtOnce)
            return;
        ++m_readings;
        source.state = Source::Reading;
        source.turn = ++m_turns;
        if (source.failures == 0)
            setWaiting({});
        source.attempt = attempt;
        // Only a reading that began after the container's end is sure to have all of it.
        const bool isLast = !follows() || wanted.container.hasEnded;
        source.log->read(!isLast && !m_isCatchingUp && !m_takesTurns,
                         std::bind_front(&JobLog::take, this, std::cref(source)),
                         std::bind_front(&JobLog::conclude, this, std::ref(source), isLast));
    }

    void take(const Source &source, QList<LogPiece> pieces)
    {
        for (LogPiece &piece : pieces)
            piece.source = m_isMerged ? source.title : QString();
        if (m_isCatchingUp && m_isMerged)
            m_backlog += pieces;
        else
            give(pieces);
    }

    void conclude(Source &source, bool isLast, const Result<void> &outcome)
    {
        // The server answers 400 for a container that is between two attempts.
        const bool isGone =
            !outcome && (outcome.error().kind == Error::NotFound || (isLast && outcome.error().httpStatus == 400));
        const bool mayPass =
            !outcome && (outcome.error().kind == Error::Unreachable || outcome.error().httpStatus == 400);
        source.failures = outcome ? 0 : source.failures + 1;
        // One dead node does not keep the other pods' logs from being read.
        const bool isGivenUp = !outcome && !isGone && (!mayPass || (!follows() && source.failures > 2));
        if (isGivenUp && !m_isMerged) {
            finish(outcome);
            return;
        }
        if (isGivenUp)
            m_fault = outcome.error();
        else if (isGone)
            m_loss = Error{Error::NotFound, outcome.error().message, outcome.error().detail};
        else if (source.failures > 1)
            setWaiting(Tr::tr("Reconnecting. %1").arg(outcome.error().message));

        const bool isDone = isGivenUp || isGone || (outcome && isLast);
        const bool isAtOnce = isDone || (outcome && m_isCatchingUp);
        source.hasCaughtUp = outcome || isGone || source.failures > 2;
        QTimer::singleShot(isAtOnce ? 0ms : pauseBeforeResuming * std::clamp(source.failures, 1, 6), this,
                           [this, &source, isDone] {
                               --m_readings;
                               source.state = isDone ? Source::Done : Source::Idle;
                               reconsider();
                           });
    }

    [[nodiscard]] bool isReading() const { return m_readings > 0; }

    void give(const QList<LogPiece> &pieces)
    {
        if (pieces.isEmpty() || m_hasFinished)
            return;
        m_hasGiven = true;
        setWaiting({});
        emit received(pieces);
    }

    void setWaiting(const QString &reason)
    {
        if (!m_hasFinished && std::exchange(m_waiting, reason) != reason)
            emit waiting(reason);
    }

    void finish(const Result<void> &outcome)
    {
        if (!std::exchange(m_hasFinished, true))
            emit finished(outcome);
    }

    const LogQuery m_query;
    WatchGroup m_watches;
    JobWatch m_watch;
    std::map<QString, Source> m_sources; ///< By their pod's uid.
    QList<LogPiece> m_backlog;
    std::optional<Error> m_loss;
    std::optional<Error> m_fault;
    QString m_waiting;
    qsizetype m_readings = 0;
    qint64 m_turns = 0;
    bool m_takesTurns = false; ///< There are too many pods to follow at once, so each is asked again and again.
    bool m_isCatchingUp = true;
    bool m_isMerged = false;
    bool m_hasGiven = false;
    bool m_hasFinished = false;
};

} // namespace

LogStream *KubeLogs::open(const JobRef &job, const LogQuery &query, QObject *owner)
{
    return new JobLog(m_cache, job, query, owner);
}

std::unique_ptr<LogReader> KubeLogs::reader(const QString &nameSpace, const LogQuery &query)
{
    return std::make_unique<ContainerLog>(m_cache.reader(), PodContainer{nameSpace, query.replica, query.container},
                                          query);
}

void KubeLogs::tail(const QString &nameSpace, const Replica &replica, int lines, QObject *owner,
                    Callback<QByteArray> done)
{
    fetchLogTail(m_cache.reader(), nameSpace, replica.name, replica.containers, lines, owner, done);
}

} // namespace gpuperch::k8s
