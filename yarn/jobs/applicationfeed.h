#pragma once

#include "models/domain/jobfeed.h"
#include "yarn/api/poller.h"
#include "yarn/jobs/application.h"

namespace gpuperch::yarn {

class RestClient;

/// Polls all applications for all watchers, with two requests a round. It inspects a single application only when its
/// containers have changed, and sends nothing while nobody watches. It works on the main thread. The cluster owns it
/// and its client.
class ApplicationFeed : public QObject
{
    Q_OBJECT

public:
    struct Entry
    {
        Application application;
        JobPtr row;          ///< Null if the application is hidden: destroyed, or resumed as a newer application.
        qint64 lookedAt = 0; ///< When it was inspected.
    };

    ApplicationFeed(RestClient &client, QString context);

    /// Returns `row` with this cluster's context filled in.
    [[nodiscard]] Job qualified(Job row) const;

    /// Calls `onChange` soon, and then after every round.
    void watch(QObject *owner, const std::function<void()> &onChange);
    /// Polls again soon. Call it after this program has changed the application `id`, or has submitted one.
    void refresh(const QString &id = {});

    [[nodiscard]] const QHash<QString, Entry> &entries() const { return m_entries; }
    [[nodiscard]] const FeedStatus &status() const { return m_status; }
    /// Returns `application`, adding the service specification that was seen while it ran if it has none.
    [[nodiscard]] Application withCachedService(Application application) const;

signals:
    void changed();

private:
    using Done = std::function<void(bool)>;

    void poll(const Done &done);
    void list(const QString &query, const Done &done, const std::function<void(const QList<Application> &)> &then);
    void take(const QList<Application> &listed, bool isComplete);
    [[nodiscard]] QList<Entry *> shownEntries();
    [[nodiscard]] QStringList dueForInspection();
    void inspectEach(const QStringList &ids, const Done &done);
    void publish();

    RestClient &m_client;
    const QString m_context;
    Poller m_poller;
    QHash<QString, Entry> m_entries;
    FeedStatus m_status;
    int m_rounds = 0;
    bool m_isResting = true;
};

} // namespace gpuperch::yarn
