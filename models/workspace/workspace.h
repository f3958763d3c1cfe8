#pragma once

#include "models/domain/clustercatalog.h"
#include "models/storage/history.h"
#include "models/storage/preferences.h"
#include "models/workspace/showncluster.h"

namespace gpuperch {

class DesktopAlerts;
class SetupReport;
class LoginActivity;

/// What the window is looking at: the current cluster, and any others that are shown with it. The job list and the GPU
/// page show them all, and every other page the current one. main() owns it, on the main thread. The catalog and the
/// preferences must outlive it.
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
        QStringList contexts; ///< To be shown together, instead of `context`.
        bool allContexts = false;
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
    /// Makes `context` the current cluster. It is shown alone, unless it is one of those of showTogether().
    void chooseContext(const QString &context);
    /// Shows these clusters, of which there must be at least one. The current one stays so if it is among them.
    void showTogether(const QStringList &contexts);
    /// Reads the kubeconfig again, and reopens the current context.
    void retry();
    /// Reopens one of the shown clusters.
    void retry(const QString &context);
    /// Switches the current cluster to `nameSpace`. If that is empty, every shown cluster switches to all namespaces.
    void chooseNamespace(const QString &nameSpace);
    void chooseNamespace(ShownCluster &shown, const QString &nameSpace);
    /// Starts to check the kubeconfig as it is now, and the current cluster and namespace.
    [[nodiscard]] std::unique_ptr<SetupReport> checkSetUp();

    /// Returns the shown clusters, of which current() is always one. No two have the same context.
    [[nodiscard]] const QList<ShownCluster *> &shown() const { return m_shown; }
    [[nodiscard]] QStringList shownContexts() const;
    [[nodiscard]] bool showsSeveral() const { return m_shown.size() > 1; }
    /// Returns the shown cluster of a JobRef::context, or null.
    [[nodiscard]] ShownCluster *shownNamed(const QString &context) const;
    /// Returns the same object for as long as the workspace lives, and so do jobs(), permissions() and recorder().
    [[nodiscard]] ShownCluster &current() { return m_current; }

    // These are the current cluster's: see ShownCluster.
    [[nodiscard]] const std::shared_ptr<Cluster> &cluster() const { return m_current.cluster(); }
    [[nodiscard]] const QString &context() const { return m_current.context(); }
    [[nodiscard]] const QString &nameSpace() const { return m_current.nameSpace(); }
    [[nodiscard]] QString homeNamespace() const { return m_current.homeNamespace(); }
    [[nodiscard]] QStringList namespaces() const { return m_current.namespaces(); }
    [[nodiscard]] QStringList knownNamespaces() const { return m_current.knownNamespaces(); }
    [[nodiscard]] PermissionCache &permissions() { return m_current.permissions(); }
    [[nodiscard]] const SiteDefaults &site() const { return m_current.site(); }
    [[nodiscard]] const QString &user() const { return m_current.user(); }
    [[nodiscard]] const JobStore &jobs() const { return m_current.jobs(); }
    [[nodiscard]] std::shared_ptr<Occupancy> occupancy() const { return m_current.occupancy(); }
    [[nodiscard]] const HistoryRecorder &recorder() const { return m_current.recorder(); }

    /// Says why cluster() is null, unless there is simply nothing to choose from.
    [[nodiscard]] const std::optional<Error> &problem() const { return m_problem; }
    /// Returns the cluster of a JobRef::context, which need not be shown. Simultaneous holders share it.
    [[nodiscard]] Result<std::shared_ptr<Cluster>> clusterNamed(const QString &context);
    /// Returns the path of the kubeconfig that was chosen, or an empty string for the usual ones.
    [[nodiscard]] const QString &kubeconfig() const { return m_kubeconfig; }
    [[nodiscard]] const QStringList &contexts() const { return m_contexts; }
    [[nodiscard]] bool isReadOnly() const { return m_catalog.isReadOnly(); }
    [[nodiscard]] LoginActivity &loginActivity() const;
    /// Returns the alerts for this user's desktop. Watching for them begins with the first call.
    [[nodiscard]] DesktopAlerts &alerts();
    [[nodiscard]] History &history() { return m_history; }
    [[nodiscard]] Preferences &preferences() const { return m_preferences; }
    /// Returns the latest step of the demo's start-up; nullopt unless it is starting.
    [[nodiscard]] const std::optional<QString> &demoProgress() const { return m_demoProgress; }

signals:
    void changed();
    /// Emitted when shown() has changed, before the clusters that have left it are destroyed. changed() follows.
    void shownChanged();
    // Each of these is emitted for any shown cluster.
    void statusChanged();
    void jobsChanged();
    void permissionsChanged();
    void gpuModelsChanged();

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
    [[nodiscard]] Result<std::shared_ptr<Cluster>> openAfresh(const QString &context);
    /// Returns the context to make the current one, having noted those that are to be shown with it.
    [[nodiscard]] QString gatherRequested(const Request &request);
    [[nodiscard]] QStringList knownContexts() const;
    /// Brings shown() up to date. A cluster that joins it takes its namespace from `namespaces`, if it is there.
    void showOthers(const QHash<QString, QString> &namespaces = {});
    void relaySignalsOf(ShownCluster &shown);

    ClusterCatalog &m_catalog;
    Preferences &m_preferences;
    QString m_kubeconfig;
    QStringList m_contexts;
    QStringList m_together; ///< The contexts that are shown while one of them is the current one.
    QHash<QString, std::weak_ptr<Cluster>> m_openClusters;
    WantedContext m_wanted; ///< Tried again at each change of the kubeconfig, while no cluster is open.
    std::optional<Error> m_problem;
    std::optional<QString> m_demoProgress;
    History m_history;
    ShownCluster m_current{m_preferences, m_history};
    std::map<QString, std::unique_ptr<ShownCluster>> m_others;
    QList<ShownCluster *> m_shown{&m_current};
    std::shared_ptr<DesktopAlerts> m_alerts;
};

} // namespace gpuperch
