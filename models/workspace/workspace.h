#pragma once

#include "models/domain/cluster.h"
#include "models/domain/clustercatalog.h"
#include "models/feeds/jobstore.h"
#include "models/feeds/permissioncache.h"
#include "models/operations/historyrecorder.h"
#include "models/storage/history.h"
#include "models/storage/preferences.h"

namespace gpuperch {

class SetupReport;
class LoginActivity;
class Occupancy;

/// What the window is looking at: one cluster, one namespace or all, and their live jobs. main() owns it, on the main
/// thread. The catalog and the preferences must outlive it.
class Workspace : public QObject
{
    Q_OBJECT

public:
    /// What the command line asks for. An empty field comes from the last run, or from the kubeconfig.
    struct Request
    {
        QString kubeconfig;
        QString context;
        QString nameSpace;
        QString project;
    };

    Workspace(ClusterCatalog &catalog, Preferences &preferences);

    void start(const Request &request);
    /// An empty path goes back to the usual kubeconfig.
    void useFile(const QString &path);
    void startDemo(DemoStart start = DemoStart::AsItIs);
    /// Adds a cluster to the list of contexts by its web address, and switches to it.
    [[nodiscard]] Result<void> addCluster(const QString &address);
    /// Removes the current cluster from those that addCluster() added.
    void forgetCluster();
    void chooseContext(const QString &context);
    /// Reads the kubeconfig again, and reopens the current context.
    void retry();
    /// Switches to `nameSpace`, or to all namespaces if it is empty.
    void chooseNamespace(const QString &nameSpace);
    /// Starts to check the kubeconfig as it is now, and the current cluster and namespace.
    [[nodiscard]] std::unique_ptr<SetupReport> checkSetUp();

    /// Returns null while no cluster is open; problem() then says why, unless there is simply nothing to choose from.
    [[nodiscard]] const std::shared_ptr<Cluster> &cluster() const { return m_cluster; }
    [[nodiscard]] const std::optional<Error> &problem() const { return m_problem; }
    /// Returns the cluster of a JobRef::context, which need not be the current one. Simultaneous holders share it.
    [[nodiscard]] Result<std::shared_ptr<Cluster>> clusterNamed(const QString &context);
    /// Returns the path of the kubeconfig that was chosen, or an empty string for the usual ones.
    [[nodiscard]] const QString &kubeconfig() const { return m_kubeconfig; }
    [[nodiscard]] const QString &context() const { return m_context; }
    [[nodiscard]] const QStringList &contexts() const { return m_contexts; }
    [[nodiscard]] const QString &nameSpace() const { return m_namespace; }
    /// Returns the namespace for new objects: the chosen one or, if all are shown, the cluster's default.
    [[nodiscard]] QString homeNamespace() const;
    [[nodiscard]] QStringList namespaces() const;
    /// Returns the cluster's default namespace and those that the user typed.
    [[nodiscard]] QStringList knownNamespaces() const;
    [[nodiscard]] PermissionCache &permissions() { return m_permissions; }
    [[nodiscard]] LoginActivity &loginActivity() const;
    [[nodiscard]] const SiteDefaults &site() const { return m_site; }
    /// Returns the user's name as in Job::owner; empty until the cluster has answered.
    [[nodiscard]] const QString &user() const { return m_user; }
    [[nodiscard]] const JobStore &jobs() const { return m_jobs; }
    /// Returns the shared Occupancy, and starts one if nobody holds it. Null if the cluster cannot report its capacity.
    [[nodiscard]] std::shared_ptr<Occupancy> occupancy() const;
    [[nodiscard]] History &history() { return m_history; }
    [[nodiscard]] const HistoryRecorder &recorder() const { return m_recorder; }
    [[nodiscard]] Preferences &preferences() const { return m_preferences; }
    /// Returns the latest step of the demo's start-up; nullopt unless it is starting.
    [[nodiscard]] const std::optional<QString> &demoProgress() const { return m_demoProgress; }

signals:
    void changed();

private:
    struct WantedContext
    {
        QString context;
        bool mustExist = false;
    };

    void reload(const QString &wantedContext, bool mustExist);
    void takeChangedCatalog();
    void open(const QString &name, const Result<std::shared_ptr<Cluster>> &opened);
    void close();
    void follow(const QString &nameSpace);
    void fetchClusterInfo();

    ClusterCatalog &m_catalog;
    Preferences &m_preferences;
    QString m_kubeconfig;
    QStringList m_contexts;
    QString m_context;
    QHash<QString, std::weak_ptr<Cluster>> m_openClusters;
    WantedContext m_wanted; ///< Tried again at each change of the kubeconfig, while no cluster is open.
    QString m_namespace;
    QString m_user;
    QStringList m_listedNamespaces;
    SiteDefaults m_site;
    std::optional<Error> m_problem;
    std::optional<QString> m_demoProgress;
    // m_cluster is declared first, so that the members which use it are destroyed before it.
    std::shared_ptr<Cluster> m_cluster;
    std::unique_ptr<QObject> m_requests;
    PermissionCache m_permissions;
    JobStore m_jobs;
    History m_history;
    HistoryRecorder m_recorder{m_jobs, m_history};
    mutable std::weak_ptr<Occupancy> m_occupancy;
};

} // namespace gpuperch
