#pragma once

#include "models/domain/jobfeed.h"
#include "yarn/api/poller.h"
#include "yarn/jobs/application.h"

namespace gpuperch::yarn {

class RestClient;

/// All applications, for everybody who watches them, from two requests a round. It asks about one application only
/// when its containers have changed, and nothing at all while nobody watches.
class ApplicationFeed : public QObject
{
    Q_OBJECT

public:
    struct Entry
    {
        Application application;
        JobPtr row;          ///< Null for one that is not shown: destroyed, or resumed as a newer application.
        qint64 lookedAt = 0; ///< When it was inspected.
    };

    ApplicationFeed(RestClient &client, QString context);

    /// `row`, as a job of this cluster.
    [[nodiscard]] Job qualified(Job row) const;

    /// Calls `onChange` soon, and then after every round.
    void watch(QObject *owner, const std::function<void()> &onChange);
    /// This program has just changed the application, or submitted one.
    void refresh(const QString &id = {});

    [[nodiscard]] const QHash<QString, Entry> &entries() const { return m_entries; }
    [[nodiscard]] const FeedStatus &status() const { return m_status; }
    /// With the specification that was seen while it ran, if it has none.
    [[nodiscard]] Application recollected(Application application) const;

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
