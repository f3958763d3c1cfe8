#include "k8s/cache/listwatch.h"

#include "base/logging.h"
#include "k8s/api/apireader.h"
#include "k8s/api/resource.h"
#include "k8s/cache/pagedlist.h"
#include "net/networkthread.h"

#include <QRandomGenerator>

using namespace std::chrono_literals;

namespace gpuperch::k8s {
namespace {

constexpr auto firstDelay = 400ms;
constexpr std::chrono::milliseconds longestDelay = 15s;
// Trying costs a server nothing while it cannot be reached, and it is soon noticed when it is back.
constexpr std::chrono::milliseconds longestOfflineDelay = 2s;
// The server ends each watch after this time, which shows that a quiet connection still works.
constexpr int shortestWatchSeconds = 30;
constexpr int longestWatchSeconds = 50;
constexpr auto silenceGrace = 10s;
constexpr auto ownListDelay = 5s;
constexpr auto lateAnswer = 5s;
constexpr auto missingAnswer = 15s;
constexpr std::chrono::milliseconds shortestRefreshPause = 1s;
// A watch that lasted this long was healthy, whatever ended it.
constexpr std::chrono::milliseconds healthyAge = 5s;
// A resumed watch replays what was missed, or reports an expired version, within this time.
constexpr auto catchUpTime = 300ms;

// 504 is how a server restored from a backup says that our version is ahead of its own.
bool isVersionLost(const Error &error)
{
    return error.httpStatus == 410 || error.httpStatus == 504;
}

} // namespace

ListWatch::ListWatch(ApiReader &reader, QString path, Clock &clock)
    : m_reader(reader),
      m_path(std::move(path)),
      m_clock(clock),
      m_retry(clock, [this] { start(); }),
      m_catchUp(clock, [this] { setStatus({FeedStatus::Live}); }),
      m_lateness(clock,
                 [this] {
                     const QString cause = m_reader.isSigningIn() ? Tr::tr("Waiting for the sign-in.")
                                                                  : Tr::tr("The cluster is slow to answer.");
                     if (m_status.state == FeedStatus::Live)
                         setStatus({FeedStatus::Stale, Error{Error::Unreachable, cause}});
                 }),
      m_silence(clock, [this] { giveUpOnSilence(); })
{
    // Another server's versions mean nothing, and another user may see other things.
    m_reader.whenReplaced(this, [this] {
        m_version.clear();
        m_failures = 0;
        start();
    });
}

void ListWatch::addSink(Sink &sink)
{
    Subscription &added = m_subscriptions.emplace_back(Subscription{sink});
    if (m_subscriptions.size() == 1) {
        m_version.clear();
        start();
    }
    if (!m_version.isEmpty())
        listFor(added);
    setStatus(m_status);
}

void ListWatch::removeSink(Sink &sink)
{
    m_subscriptions.remove_if([&sink](const Subscription &each) { return &each.sink == &sink; });
}

void ListWatch::refresh()
{
    // Ever less often, or a server that is merely slow would never get to answer.
    if (m_clock.elapsed() - m_attemptStart <= shortestRefreshPause * (1 << std::min(m_refreshes, 5)))
        return;
    ++m_refreshes;
    m_reader.network().distrustIdleConnections();
    start();
}

void ListWatch::start()
{
    for (Timer *timer : {&m_retry, &m_catchUp, &m_silence})
        timer->stop();
    m_request = std::make_unique<QObject>();
    m_isAnswered = false;
    m_attemptStart = m_clock.elapsed();
    m_lateness.start(lateAnswer);
    if (m_version.isEmpty())
        list();
    else
        watch();
}

void ListWatch::list()
{
    qCDebug(lcCache) << "Listing" << m_path;
    for (Subscription &each : m_subscriptions) {
        each.isInList = true;
        each.ownList.reset();
        each.uidsInEvents.clear();
        each.sink.beginList();
    }
    const auto onObject = [this](const JsonView &object) {
        for (const Subscription &each : m_subscriptions) {
            if (each.isInList)
                each.sink.put(object);
        }
    };
    listInPages(m_reader, m_path, allReadCompactLists(), m_request.get(), onObject,
                [this](const Result<QString> &version) { version ? takeList(*version) : retryAfter(version.error()); });
}

void ListWatch::takeList(const QString &version)
{
    for (Subscription &each : m_subscriptions) {
        each.hasAllObjects = each.isInList;
        each.isInList ? each.sink.endList() : listFor(each);
    }
    m_version = version;
    watch();
    setStatus({FeedStatus::Live});
}

// Objects are not kept, only each sink's records. This list is no older than the watch, so an object that the watch
// has told of is either up to date already, or will be with a later event.
void ListWatch::listFor(Subscription &late)
{
    qCDebug(lcCache) << "Listing for another reader of" << m_path;
    late.ownList = std::make_unique<QObject>();
    const auto onObject = [&late](const JsonView &object) {
        if (!late.uidsInEvents.contains(object["metadata"]["uid"].string()))
            late.sink.put(object);
    };
    listInPages(m_reader, m_path, late.sink.readsCompactLists(), late.ownList.get(), onObject,
                [this, &late](const Result<QString> &version) {
                    if (!version) {
                        // The others' watch is sound, so only this list is tried again. Events keep its objects
                        // current.
                        late.ownError = version.error();
                        m_clock.callAfter(ownListDelay, late.ownList.get(), [this, &late] { listFor(late); });
                        setStatus(m_status);
                        return;
                    }
                    late.hasAllObjects = true;
                    late.uidsInEvents.clear();
                    setStatus(m_status);
                });
}

void ListWatch::watch()
{
    m_events.reset();
    m_attemptStart = m_clock.elapsed();
    m_lateness.start(lateAnswer);
    m_silence.start(missingAnswer);
    // Spread out, so that many clients do not all come back at once.
    const int seconds = QRandomGenerator::global()->bounded(shortestWatchSeconds, longestWatchSeconds);
    QString path = withQuery(m_path, "watch", u"1"_s);
    path = withQuery(path, "allowWatchBookmarks", u"true"_s);
    path = withQuery(path, "timeoutSeconds", QString::number(seconds));
    path = withQuery(path, "resourceVersion", m_version);

    const auto onChunk = [this, seconds](const QByteArray &chunk) {
        if (!std::exchange(m_isAnswered, true))
            m_silence.start(std::chrono::seconds(seconds) + silenceGrace);
        readChunk(chunk);
    };
    std::invoke(allReadCompactLists() ? &ApiReader::streamCompact : &ApiReader::stream, m_reader, path,
                std::chrono::seconds(seconds) + silenceGrace + missingAnswer, m_request.get(), onChunk,
                [this](const Result<Reply> &reply) { endWatch(reply ? std::nullopt : std::optional(reply.error())); });
}

void ListWatch::readChunk(const QByteArray &chunk)
{
    m_refreshes = 0;
    m_lateness.stop();
    if (m_status.state != FeedStatus::Live && !m_catchUp.isActive())
        m_catchUp.start(catchUpTime);

    if (m_events.read(chunk, std::bind_front(&ListWatch::readEvent, this)) == EventDecoder::Outcome::TooLong) {
        retryAfter({Error::Unreachable,
                    Tr::tr("%1 sent an event of more than %2 MiB, which is too large to be Kubernetes'. Check the "
                           "server in the kubeconfig.")
                        .arg(m_reader.server().toString(), QString::number(LineSplitter::maxLineMebibytes))});
    }
}

bool ListWatch::allReadCompactLists() const
{
    return std::ranges::all_of(m_subscriptions, [](const Subscription &each) { return each.sink.readsCompactLists(); });
}

bool ListWatch::readEvent(std::string_view type, const JsonView &object)
{
    // A sink that needs whole objects has come. The watch resumes from the last event that it has taken.
    if (m_events.isCompact() && !allReadCompactLists()) {
        m_request.reset();
        m_retry.start(0ms);
        return false;
    }
    if (type == "ERROR") {
        retryAfter({Error::Unreachable, object["message"].string(), {}, static_cast<int>(object["code"].integer())});
        return false;
    }
    // An empty version makes the retry list again, as it must after an event that could not be read.
    m_version = object["metadata"]["resourceVersion"].string();
    if (m_version.isEmpty()) {
        retryAfter(notKubernetes(m_reader));
        return false;
    }
    if (type == "BOOKMARK")
        return true;
    for (Subscription &each : m_subscriptions) {
        // This very event has brought it here, and its own list is later.
        if (m_events.isCompact() && !each.sink.readsCompactLists())
            continue;
        if (!each.hasAllObjects)
            each.uidsInEvents.insert(object["metadata"]["uid"].string());
        type == "DELETED" ? each.sink.drop(object) : each.sink.put(object);
    }
    return true;
}

bool ListWatch::wasHealthy() const
{
    return m_isAnswered && m_clock.elapsed() - m_attemptStart > healthyAge;
}

void ListWatch::endWatch(const std::optional<Error> &fault)
{
    // A healthy watch resumes without a word, since that hides no change for longer than a moment.
    if (wasHealthy()) {
        m_failures = 0;
        m_retry.start(0ms);
    } else {
        retryAfter(fault.value_or(Error{Error::Unreachable, Tr::tr("The cluster keeps closing the connection.")}));
    }
}

void ListWatch::giveUpOnSilence()
{
    if (!m_isAnswered && m_reader.isSigningIn()) {
        m_silence.start(missingAnswer);
        return;
    }
    // Whatever has cut this connection off has probably cut off the others to this server, and a log cannot tell.
    if (m_isAnswered)
        m_reader.network().reconnect(m_reader.server());
    else
        m_reader.network().distrustIdleConnections();
    retryAfter({Error::Unreachable, Tr::tr("The cluster has stopped answering. Check your network or VPN.")});
}

void ListWatch::retryAfter(const Error &error)
{
    m_request.reset();
    for (Timer *timer : {&m_catchUp, &m_lateness, &m_silence})
        timer->stop();

    if (isVersionLost(error))
        m_version.clear();
    // A server that comes back refuses for a moment, which must not inherit the long delay of its absence.
    const bool isOffline =
        error.kind == Error::Unreachable && error.httpStatus == 0 && !error.detail.isEmpty() && !m_isAnswered;
    if (wasHealthy() || (std::exchange(m_wasOffline, isOffline) && !isOffline))
        m_failures = 0;
    const auto delay =
        std::min(firstDelay * (1 << std::min(m_failures++, 10)), isOffline ? longestOfflineDelay : longestDelay);
    qCInfo(lcCache) << "The watch of" << m_path << "failed:" << logSummaryOf(error) << "It is tried again within"
                    << delay.count() << "ms.";
    m_retry.start(delay / 2 + delay * QRandomGenerator::global()->bounded(50) / 100);

    setStatus({m_status.isComplete() ? FeedStatus::Stale : FeedStatus::Unavailable, error});
}

void ListWatch::setStatus(const FeedStatus &status)
{
    m_status = status;
    for (const Subscription &each : m_subscriptions) {
        const std::optional<Error> &error = status.error ? status.error : each.ownError;
        each.sink.takeStatus(
            each.hasAllObjects ? status : FeedStatus{error ? FeedStatus::Unavailable : FeedStatus::Loading, error});
    }
}

} // namespace gpuperch::k8s
