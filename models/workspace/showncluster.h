#pragma once

#include "models/domain/cluster.h"
#include "models/feeds/jobstore.h"
#include "models/feeds/permissioncache.h"
#include "models/operations/historyrecorder.h"

namespace gpuperch {

class Heartbeat;
class Occupancy;
class Preferences;
class UsageRecorder;

/// One cluster that the window shows: its namespace, its live jobs, and who the user is there. The Workspace owns it,
/// on the main thread, and may turn it to another cluster or destroy it at any of its changes. So look it up for each
/// use, and keep only cluster() or occupancy(). The preferences and the history must outlive it.
class ShownCluster : public QObject
{
    Q_OBJECT

public:
    enum class Health {
        Loading,
        Slow, ///< It has yet to answer, and is late.
        Live,
        Stale, ///< Its rows are as they were when it last answered.
        Down,
        Forbidden,
    };

    ShownCluster(const Preferences &preferences, History &history);
    ~ShownCluster() override;

    /// Forgets everything and turns to `opened`. It has no jobs until follow() is called.
    void open(const QString &name, const Result<std::shared_ptr<Cluster>> &opened);
    void close();
    /// Watches the jobs of `nameSpace`, or of all namespaces if it is empty.
    void follow(const QString &nameSpace);
    void followProject(const QString &project);
    /// Sets whether to keep asking the cluster if it is there, which shows a frozen one within seconds.
    void setChecksPulse(bool checksPulse);

    /// Returns null if it could not be opened; status() then says why.
    [[nodiscard]] const std::shared_ptr<Cluster> &cluster() const { return m_cluster; }
    [[nodiscard]] const QString &context() const { return m_context; }
    /// Returns its name for people.
    [[nodiscard]] QString title() const;
    [[nodiscard]] const QString &nameSpace() const { return m_namespace; }
    /// Returns the namespace that was last chosen on this cluster, or else its default one.
    [[nodiscard]] QString usualNamespace() const;
    /// Returns the namespace for new objects: the chosen one or, if all are shown, the cluster's default.
    [[nodiscard]] QString homeNamespace() const;
    [[nodiscard]] QStringList namespaces() const;
    /// Lists the namespaces again, since they are not watched. changed() follows if they differ.
    void refreshNamespaces();
    /// Returns the cluster's default namespace and those that the user typed.
    [[nodiscard]] QStringList knownNamespaces() const;
    [[nodiscard]] bool hasListed(const QString &nameSpace) const { return m_listedNamespaces.contains(nameSpace); }
    [[nodiscard]] PermissionCache &permissions() { return m_permissions; }
    [[nodiscard]] const SiteDefaults &site() const { return m_site; }
    /// Returns the user's name as in Job::owner; empty until the cluster has answered.
    [[nodiscard]] const QString &user() const { return m_user; }
    [[nodiscard]] const JobStore &jobs() const { return m_jobs; }
    [[nodiscard]] const HistoryRecorder &recorder() const { return m_recorder; }
    /// Returns what is wrong with the ledger in which the GPU-hours of its jobs are kept, if anything is.
    [[nodiscard]] std::optional<Error> ledgerTrouble() const;
    /// Returns a text such as "2 × A100 80 GB", or an empty one unless the job holds whole GPUs of one known model.
    [[nodiscard]] QString gpusWithModelOf(const Job &job) const;
    /// Returns the shared Occupancy, and starts one if nobody holds it. Null if the cluster cannot report its capacity.
    [[nodiscard]] std::shared_ptr<Occupancy> occupancy() const;

    /// Returns the status of its jobs, with what else is known of the connection.
    [[nodiscard]] FeedStatus status() const;
    [[nodiscard]] Health health() const;

signals:
    void changed();
    void statusChanged();
    void gpuModelsChanged();

private:
    [[nodiscard]] std::optional<Error> silence() const;
    void takePulse();
    void fetchClusterInfo();
    void watchGpuModels();

    const Preferences &m_preferences;
    QString m_context;
    QString m_namespace;
    QString m_user;
    QStringList m_listedNamespaces;
    SiteDefaults m_site;
    std::optional<QHash<QString, QString>> m_gpuModels; ///< By node. Unset until they are asked for.
    std::optional<Error> m_problem;
    // m_cluster is declared first, so that the members which use it are destroyed before it.
    std::shared_ptr<Cluster> m_cluster;
    std::unique_ptr<QObject> m_requests;
    std::unique_ptr<Heartbeat> m_heartbeat;
    PermissionCache m_permissions;
    JobStore m_jobs;
    HistoryRecorder m_recorder;
    std::unique_ptr<UsageRecorder> m_usage;
    mutable std::weak_ptr<Occupancy> m_occupancy;
};

/// Returns a word or two, such as "Out of date".
[[nodiscard]] QString titleOf(ShownCluster::Health health);

} // namespace gpuperch
