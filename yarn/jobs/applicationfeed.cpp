#include "yarn/jobs/applicationfeed.h"

#include "base/concurrently.h"
#include "base/json.h"
#include "yarn/api/replies.h"
#include "yarn/api/restclient.h"
#include "yarn/jobs/inspection.h"
#include "yarn/jobs/jobrow.h"

#include <QDateTime>
#include <QMetaMethod>

using namespace std::chrono_literals;

namespace gpuperch::yarn {

namespace {

constexpr auto pause = 5s;
// Only a complete list shows which applications the manager has forgotten.
constexpr int roundsPerCompleteList = 60;
// For what changes unseen: a container that is replaced, or a service that is destroyed from elsewhere.
constexpr qint64 secondsBetweenLooksAtRunning = 60;
constexpr qint64 secondsBetweenLooksAtEnded = 600;
constexpr int endedServicesLookedAt = 100;
// YARN tells of one application's containers or service at a time.
constexpr int inspectionsAtOnce = 16;

bool hasSameContainers(const Application &before, const Application &now)
{
    return before.state == now.state && before.containerCount == now.containerCount && before.used == now.used;
}

// Its master answers, and tells the containers' addresses, only some seconds after it has started.
bool isSettling(const Application &application)
{
    const auto lacksAddress = [](const Instance &each) { return each.isRunning && each.ip.isEmpty(); };
    return application.isOwnService() && application.isRunning() && application.containerCount > 1
           && QDateTime::currentSecsSinceEpoch() - application.launchedAt < 600
           && (application.service.empty() || std::ranges::any_of(application.instances, lacksAddress));
}

} // namespace

ApplicationFeed::ApplicationFeed(RestClient &client, QString context)
    : m_client(client),
      m_context(std::move(context)),
      m_poller(pause, std::bind_front(&ApplicationFeed::poll, this), nullptr)
{
}

void ApplicationFeed::watch(QObject *owner, const std::function<void()> &onChange)
{
    connect(this, &ApplicationFeed::changed, owner, onChange);
    if (std::exchange(m_isResting, false)) {
        m_status = {};
        m_poller.pollSoon();
    } else if (m_status.state != FeedStatus::Loading) {
        QTimer::singleShot(0, owner, onChange);
    }
}

void ApplicationFeed::refresh(const QString &id)
{
    if (const auto entry = m_entries.find(id); entry != m_entries.end())
        entry->lookedAt = 0;
    m_poller.pollSoon();
}

Application ApplicationFeed::withCachedService(Application application) const
{
    if (application.service.empty())
        application.service = m_entries.value(application.id).application.service;
    return application;
}

void ApplicationFeed::poll(const Done &done)
{
    m_isResting = !isSignalConnected(QMetaMethod::fromSignal(&ApplicationFeed::changed));
    if (m_isResting) {
        done(true);
        return;
    }
    qint64 newestEnd = 0;
    for (const Entry &entry : std::as_const(m_entries))
        newestEnd = std::max(newestEnd, entry.application.finishedAt);
    const bool isComplete = m_rounds % roundsPerCompleteList == 0;
    // With a minute to spare, since an application is listed as ended only some time after its end.
    const qint64 since = isComplete ? 0 : std::max<qint64>(newestEnd - 60, 0);
    // In this order, so that one that ends meanwhile is in both lists and not in neither.
    list(u"states=NEW,NEW_SAVING,SUBMITTED,ACCEPTED,RUNNING"_s, done, [=, this](const QList<Application> &active) {
        list(u"states=FINISHED,FAILED,KILLED&finishedTimeBegin=%1"_s.arg(since * 1000), done,
             [=, this](const QList<Application> &ended) {
                 ++m_rounds;
                 take(active + ended, isComplete);
                 inspectEach(dueForInspection(), done);
             });
    });
}

void ApplicationFeed::list(const QString &query, const Done &done,
                           const std::function<void(const QList<Application> &)> &then)
{
    const auto fail = [this, done](const Error &error) {
        m_status = {m_status.isComplete() ? FeedStatus::Stale : FeedStatus::Unavailable, error};
        // Another manager may take over, with other applications.
        m_rounds = 0;
        done(false);
        emit changed();
    };
    m_client.fetchUser(this, [=, this](const Result<QString> &user) {
        if (!user) {
            fail(user.error());
            return;
        }
        m_client.get(
            "/ws/v1/cluster/apps?deSelects=resourceRequests&"_L1 + query, this,
            [=](const Result<Json> &reply) { reply ? then(applicationsIn(*reply, *user)) : fail(reply.error()); });
    });
}

void ApplicationFeed::take(const QList<Application> &listed, bool isComplete)
{
    QSet<QString> ids;
    for (Application application : listed) {
        ids.insert(application.id);
        Entry &entry = m_entries[application.id];
        if (!hasSameContainers(entry.application, application))
            entry.lookedAt = 0;
        application.service = entry.application.service;
        application.instances = entry.application.instances;
        application.isDestroyed = entry.application.isDestroyed;
        entry.application = std::move(application);
    }
    m_entries.removeIf([&](const QHash<QString, Entry>::iterator &entry) {
        return !ids.contains(entry.key()) && (isComplete || !entry->application.hasEnded());
    });
}

// Newest first.
QList<ApplicationFeed::Entry *> ApplicationFeed::shownEntries()
{
    QList<Entry *> entries;
    for (Entry &entry : m_entries)
        entries.append(&entry);
    std::ranges::sort(entries, [](const Entry *left, const Entry *right) {
        return left->application.isNewerThan(right->application);
    });
    QList<Entry *> shown;
    QSet<QString> ownNames;
    for (Entry *entry : std::as_const(entries)) {
        const Application &application = entry->application;
        const bool isReplaced = application.isOwnService() && ownNames.contains(application.name);
        if (application.isOwnService())
            ownNames.insert(application.name);
        if (application.hasEnded() && (isReplaced || application.isDestroyed))
            entry->row.reset();
        else
            shown.append(entry);
    }
    return shown;
}

QStringList ApplicationFeed::dueForInspection()
{
    const qint64 now = QDateTime::currentSecsSinceEpoch();
    QStringList ids;
    int endedServices = 0;
    for (const Entry *entry : shownEntries()) {
        const Application &application = entry->application;
        const bool matters = application.hasEnded()
                                 ? application.isOwnService() && ++endedServices <= endedServicesLookedAt
                                 : application.isOwnService() || application.used.value(gpuResource) > 0
                                       || !application.instances.isEmpty();
        const qint64 patience = application.hasEnded() ? secondsBetweenLooksAtEnded : secondsBetweenLooksAtRunning;
        if (matters && (now - entry->lookedAt >= patience || isSettling(application)))
            ids.append(application.id);
    }
    return ids;
}

void ApplicationFeed::inspectEach(const QStringList &ids, const Done &done)
{
    const auto inspectOne = [this](const QString &id, const Callback<void> &next) {
        Entry &entry = m_entries[id];
        entry.lookedAt = QDateTime::currentSecsSinceEpoch();
        Application fresh = entry.application;
        if (!fresh.hasEnded())
            fresh.instances.clear();
        inspect(m_client, fresh, Depth::Running, this, [this, next](const Application &inspected) {
            m_entries[inspected.id].application = inspected;
            next({});
        });
    };
    forEachConcurrently(ids, inspectionsAtOnce, this, inspectOne, [this, done](const Result<void> &) {
        done(true);
        publish();
    });
}

void ApplicationFeed::publish()
{
    for (Entry *entry : shownEntries()) {
        if (Job row = qualified(rowOf(entry->application)); !entry->row || *entry->row != row)
            entry->row = std::make_shared<const Job>(std::move(row));
    }
    m_status = {FeedStatus::Live};
    emit changed();
}

Job ApplicationFeed::qualified(Job row) const
{
    row.context = m_context;
    return row;
}

} // namespace gpuperch::yarn
