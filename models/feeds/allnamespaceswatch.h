#pragma once

#include "models/domain/accessreview.h"
#include "models/domain/jobfeed.h"

#include <QMap>
#include <QObject>

#include <memory>

namespace gpuperch {

class Cluster;

/// Watches one list in all namespaces. If that is refused, it watches the namespaces that allow it, and its status says
/// which were refused. It is a child of `owner` on the main thread, and the cluster must outlive it.
class AllNamespacesWatch : public QObject
{
public:
    using StatusHandler = std::function<void(const FeedStatus &)>;

    /// The list to watch, as a set of callbacks.
    struct Subject
    {
        UserAction action = UserAction::ListJobs;
        /// Starts a watch that stores its own rows, and then passes its status to `report`.
        std::function<void(const JobScope &scope, QObject *owner, const StatusHandler &report)> watch;
        /// Discards the rows received so far.
        std::function<void()> forget;
        /// Receives the status of the whole list after each report.
        StatusHandler show;
    };

    /// The most namespaces to watch, since each takes several connections.
    static constexpr qsizetype maxWatched = 10;
    static constexpr qsizetype maxAsked = 500;

    /// `known` namespaces come before those that the cluster lists.
    AllNamespacesWatch(Cluster &cluster, QStringList known, Subject subject, QObject *owner);

private:
    void takeWideStatus(const FeedStatus &status);
    void choose(QStringList candidates);
    void narrowTo(const QStringList &allowed);
    [[nodiscard]] FeedStatus narrowStatus() const;
    [[nodiscard]] QString coverage() const;

    Cluster &m_cluster;
    const QStringList m_known;
    const Subject m_subject;
    std::unique_ptr<QObject> m_wide;
    std::optional<FeedStatus> m_refusal;
    bool m_isSearching = false;
    bool m_wasComplete = false;
    QStringList m_refused;
    qsizetype m_leftOut = 0;
    QMap<QString, FeedStatus> m_statuses;
};

/// Watches a short list in one namespace or, if `nameSpace` is empty, in all of them through a AllNamespacesWatch.
template <typename Row, typename Start>
void watchListing(Cluster &cluster, UserAction action, const QString &nameSpace, const QStringList &known,
                  QObject *owner, const Start &start, const std::function<void(const Listing<Row> &)> &show)
{
    if (!nameSpace.isEmpty()) {
        start(JobScope{nameSpace}, owner, show);
        return;
    }
    const auto parts = std::make_shared<QMap<QString, QList<Row>>>();
    const auto watch = [parts, start](const JobScope &scope, QObject *part,
                                      const AllNamespacesWatch::StatusHandler &report) {
        start(scope, part, [=](const Listing<Row> &listing) {
            parts->insert(scope.nameSpace, listing.rows);
            report(listing.status);
        });
    };
    const auto join = [parts, show](const FeedStatus &status) {
        Listing<Row> whole{.status = status};
        for (const QList<Row> &rows : std::as_const(*parts))
            whole.rows += rows;
        show(whole);
    };
    new AllNamespacesWatch(cluster, known, {action, watch, [parts] { parts->clear(); }, join}, owner);
}

} // namespace gpuperch
