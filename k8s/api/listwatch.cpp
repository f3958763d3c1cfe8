#include "k8s/api/listwatch.h"

#include "k8s/api/apiclient.h"
#include "k8s/api/resource.h"

#include <QRandomGenerator>

using namespace std::chrono_literals;

namespace gpuperch::k8s {
namespace {

constexpr int pageSize = 500;
constexpr qsizetype maxLineBytes = 16 * 1024 * 1024;
constexpr auto firstDelay = 400ms;
constexpr auto longestDelay = 15s;
// A watch that lasted this long was healthy, whatever ended it.
constexpr std::chrono::milliseconds healthyAge = 5s;
// A resumed watch replays what was missed, or reports an expired version, within this time.
constexpr auto catchUpTime = 300ms;

Error notKubernetes(const ApiClient &client)
{
    return {Error::Unreachable, Tr::tr("%1 does not answer as Kubernetes would. Check the server in the kubeconfig.")
                                    .arg(client.server().toString())};
}

// 504 is how a server restored from a backup says that our version is ahead of its own.
bool isVersionLost(const Error &error)
{
    return error.httpStatus == 410 || error.httpStatus == 504;
}

} // namespace

ListWatch::ListWatch(ApiClient &client, QString path) : m_client(client), m_path(std::move(path))
{
    m_retry.setSingleShot(true);
    m_catchUp.setSingleShot(true);
    connect(&m_retry, &QTimer::timeout, this, &ListWatch::start);
    connect(&m_catchUp, &QTimer::timeout, this, [this] { setStatus({FeedStatus::Live}); });
    start();
}

void ListWatch::start()
{
    m_request = std::make_unique<QObject>();
    if (m_version.isEmpty())
        requestPage({});
    else
        watch();
}

void ListWatch::requestPage(const QString &token)
{
    m_attemptAge.invalidate();
    const QString path = withQuery(withQuery(m_path, "limit", QString::number(pageSize)), "continue", token);
    m_client.get(path, m_request.get(), [this, isFirst = token.isEmpty()](const Result<Reply> &reply) {
        if (reply)
            readPage(reply->body, isFirst);
        else
            retryAfter(reply.error());
    });
}

void ListWatch::readPage(const QByteArray &body, bool isFirst)
{
    JsonParser parser;
    const JsonView list = parser.parse(body);
    const QString version = list["metadata"]["resourceVersion"].string();
    if (version.isEmpty()) {
        retryAfter(notKubernetes(m_client));
        return;
    }
    const QString token = list["metadata"]["continue"].string();
    if (!token.isEmpty())
        requestPage(token);
    if (isFirst)
        beginList();
    for (const JsonView &object : list["items"].items())
        put(object);
    if (!token.isEmpty())
        return;

    endList();
    m_version = version;
    watch();
    setStatus({FeedStatus::Live});
}

void ListWatch::watch()
{
    m_partialLine.clear();
    m_attemptAge.start();
    // Spread out, so that many clients do not all come back at once.
    const int seconds = QRandomGenerator::global()->bounded(300, 600);
    QString path = withQuery(m_path, "watch", u"1"_s);
    path = withQuery(path, "allowWatchBookmarks", u"true"_s);
    path = withQuery(path, "timeoutSeconds", QString::number(seconds));
    path = withQuery(path, "resourceVersion", m_version);

    const auto onEnd = [this](const Result<Reply> &reply) {
        if (!reply)
            retryAfter(reply.error());
        else if (!m_attemptAge.hasExpired(healthyAge.count()))
            retryAfter({Error::Unreachable, Tr::tr("The cluster keeps closing the connection.")});
        else
            m_retry.start(0ms);
    };
    m_client.stream(
        path, std::chrono::seconds(seconds + 15), m_request.get(),
        [this](const QByteArray &chunk) { readChunk(chunk); }, onEnd);
}

void ListWatch::readChunk(const QByteArray &chunk)
{
    if (m_status.state != FeedStatus::Live && !m_catchUp.isActive())
        m_catchUp.start(catchUpTime);

    const qsizetype searched = m_partialLine.size();
    m_partialLine += chunk;
    qsizetype start = 0;
    for (qsizetype end = m_partialLine.indexOf('\n', searched); end >= 0; end = m_partialLine.indexOf('\n', start)) {
        const QByteArrayView line = QByteArrayView(m_partialLine).sliced(start, end - start).trimmed();
        if (!line.isEmpty() && !readEvent(m_eventParser.parse(line)))
            return;
        start = end + 1;
    }
    m_partialLine.remove(0, start);
    if (m_partialLine.size() > maxLineBytes)
        retryAfter(notKubernetes(m_client));
}

bool ListWatch::readEvent(const JsonView &event)
{
    const std::string_view type = event["type"].utf8();
    const JsonView object = event["object"];
    if (type == "ERROR") {
        retryAfter({Error::Unreachable, object["message"].string(), {}, static_cast<int>(object["code"].integer())});
        return false;
    }
    // An empty version makes the retry list again, as it must after an event that could not be read.
    m_version = object["metadata"]["resourceVersion"].string();
    if (m_version.isEmpty()) {
        retryAfter(notKubernetes(m_client));
        return false;
    }
    if (type == "DELETED")
        drop(object);
    else if (type != "BOOKMARK")
        put(object);
    return true;
}

void ListWatch::retryAfter(const Error &error)
{
    m_request.reset();
    m_catchUp.stop();

    if (isVersionLost(error))
        m_version.clear();
    if (m_attemptAge.isValid() && m_attemptAge.hasExpired(healthyAge.count()) && m_status.state == FeedStatus::Live)
        m_failures = 0;
    const auto delay =
        std::min<std::chrono::milliseconds>(firstDelay * (1 << std::min(m_failures++, 10)), longestDelay);
    m_retry.start(delay / 2 + delay * QRandomGenerator::global()->bounded(50) / 100);

    setStatus({m_status.isComplete() ? FeedStatus::Stale : FeedStatus::Unavailable, error});
}

void ListWatch::setStatus(const FeedStatus &status)
{
    if (std::exchange(m_status, status) != status)
        emit statusChanged();
}

FeedStatus combinedStatus(std::initializer_list<const ListWatch *> sources)
{
    for (const FeedStatus::State state : {FeedStatus::Unavailable, FeedStatus::Loading, FeedStatus::Stale}) {
        for (const ListWatch *source : sources) {
            if (source->status().state == state)
                return source->status();
        }
    }
    return {FeedStatus::Live};
}

} // namespace gpuperch::k8s
