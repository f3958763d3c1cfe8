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

/// What the window is looking at: one cluster, one namespace or all, and their live jobs.
class Workspace : public QObject
{
    Q_OBJECT

public:
    /// From the command line; what is empty comes from the last run, or from the kubeconfig.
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
    /// Adds a cluster to the choice by its web address, and turns to it.
    [[nodiscard]] Result<void> addCluster(const QString &address);
    /// Takes the current one out again.
    void forgetCluster();
    void chooseContext(const QString &context);
    /// Reads the kubeconfig again, and reopens the current context.
    void retry();
    /// Empty for all of them.
    void chooseNamespace(const QString &nameSpace);
    /// Starts to check the kubeconfig as it is now, and the cluster and namespace on show.
    [[nodiscard]] std::unique_ptr<SetupReport> checkSetUp();

    /// Null while there is none; problem() then says why, unless there is simply nothing to choose from.
    [[nodiscard]] const std::shared_ptr<Cluster> &cluster() const { return m_cluster; }
    [[nodiscard]] const std::optional<Error> &problem() const { return m_problem; }
    /// The cluster of a JobRef, which need not be the current one. All who hold one at the same time share it.
    [[nodiscard]] Result<std::shared_ptr<Cluster>> clusterNamed(const QString &context);
    [[nodiscard]] const QString &context() const { return m_context; }
    [[nodiscard]] const QStringList &contexts() const { return m_contexts; }
    [[nodiscard]] const QString &nameSpace() const { return m_namespace; }
    /// Where something new goes: the chosen namespace or, with all of them shown, the cluster's default.
    [[nodiscard]] QString homeNamespace() const;
    [[nodiscard]] QStringList namespaces() const;
    /// The cluster's default and those that the user typed.
    [[nodiscard]] QStringList knownNamespaces() const;
    [[nodiscard]] PermissionCache &permissions() { return m_permissions; }
    [[nodiscard]] LoginActivity &loginActivity() const;
    [[nodiscard]] const SiteDefaults &site() const { return m_site; }
    /// As in Job::owner; empty until the cluster has said.
    [[nodiscard]] const QString &user() const { return m_user; }
    [[nodiscard]] const JobStore &jobs() const { return m_jobs; }
    /// Starts it if nobody holds it. Null if the cluster cannot tell its capacity.
    [[nodiscard]] std::shared_ptr<Occupancy> occupancy() const;
    [[nodiscard]] History &history() { return m_history; }
    [[nodiscard]] const HistoryRecorder &recorder() const { return m_recorder; }
    [[nodiscard]] Preferences &preferences() const { return m_preferences; }
    /// The latest step of the demo's start-up; nothing unless it is starting.
    [[nodiscard]] const std::optional<QString> &demoProgress() const { return m_demoProgress; }

signals:
    void changed();

private:
    struct Wish
    {
        QString context;
        bool mustExist = false;
    };

    void reload(const QString &wantedContext, bool mustExist);
    void takeChangedCatalog();
    void open(const QString &context);
    void close();
    void follow(const QString &nameSpace);
    void fetchClusterInfo();

    ClusterCatalog &m_catalog;
    Preferences &m_preferences;
    QStringList m_contexts;
    QString m_context;
    QHash<QString, std::weak_ptr<Cluster>> m_openClusters;
    Wish m_wanted; ///< Tried again at each change of the kubeconfig, while no cluster is open.
    QString m_namespace;
    QString m_user;
    QStringList m_listedNamespaces;
    SiteDefaults m_site;
    std::optional<Error> m_problem;
    std::optional<QString> m_demoProgress;
    // In this order, so that what runs on the cluster is destroyed before it.
    std::shared_ptr<Cluster> m_cluster;
    std::unique_ptr<QObject> m_requests;
    PermissionCache m_permissions;
    JobStore m_jobs;
    History m_history;
    HistoryRecorder m_recorder{m_jobs, m_history};
    mutable std::weak_ptr<Occupancy> m_occupancy;
};

} // namespace gpuperch
