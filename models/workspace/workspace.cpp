#include "models/workspace/workspace.h"

#include "base/logging.h"
#include "models/feeds/occupancy.h"
#include "models/operations/setupreport.h"
#include "models/storage/userdata.h"

namespace gpuperch {

Workspace::Workspace(ClusterCatalog &catalog, Preferences &preferences)
    : m_catalog(catalog), m_preferences(preferences), m_history(historyFolder())
{
    m_jobs.setTransform([this](const JobPtr &job) {
        return hasLostItsCause(*job)
                   ? std::make_shared<const Job>(withSavedCause(*job, m_history.find(m_context, job->id)))
                   : job;
    });
    // Asking only once the jobs are live also covers a cluster that was unreachable at first.
    connect(&m_jobs, &JobStore::statusChanged, this, [this] {
        const FeedStatus &status = m_jobs.status();
        if (status.state == FeedStatus::Live || (status.error && status.error->kind == Error::Forbidden))
            fetchClusterInfo();
    });
    catalog.watch(this, [this] { takeChangedCatalog(); });
}

void Workspace::start(const Request &request)
{
    m_kubeconfig = request.kubeconfig.isEmpty() ? m_preferences.kubeconfig() : request.kubeconfig;
    m_catalog.useFile(m_kubeconfig);
    const bool remembers = request.context.isEmpty() && request.kubeconfig.isEmpty();
    reload(remembers ? m_preferences.context() : request.context, !request.context.isEmpty());
    if (m_cluster && !request.nameSpace.isEmpty())
        follow(request.nameSpace);
    if (m_cluster && m_cluster->namespaces() && !request.project.isEmpty()) {
        m_cluster->namespaces()->findProject(request.project, m_requests.get(), [this](const Result<QString> &found) {
            follow(found.value_or(m_namespace));
        });
    }
}

void Workspace::useFile(const QString &path)
{
    m_kubeconfig = path;
    m_catalog.useFile(path);
    // The same names may mean other clusters in this file.
    m_openClusters.clear();
    reload({}, false);
    if (!m_problem || path.isEmpty())
        m_preferences.setKubeconfig(path);
}

void Workspace::startDemo(DemoStart start)
{
    if (m_demoProgress)
        return;
    const auto show = [this](const QString &step) {
        m_demoProgress = step;
        emit changed();
    };
    close();
    show(Tr::tr("Starting the demo cluster."));
    m_catalog.startDemo(start, this, show, [this](const Result<QString> &context) {
        m_demoProgress.reset();
        if (context) {
            reload(*context, true);
            m_preferences.setContext(*context);
        } else {
            m_problem = context.error();
            emit changed();
        }
    });
}

Result<void> Workspace::addCluster(const QString &address)
{
    return m_catalog.nameOfAddress(address).map([this](const QString &context) {
        if (const QStringList added = m_preferences.addedClusters(); !added.contains(context))
            m_preferences.setAddedClusters(added + QStringList{context});
        chooseContext(context);
    });
}

void Workspace::forgetCluster()
{
    QStringList added = m_preferences.addedClusters();
    added.removeAll(m_context);
    m_preferences.setAddedClusters(added);
    reload({}, false);
}

void Workspace::chooseContext(const QString &context)
{
    m_preferences.setContext(context);
    m_wanted = {context, true};
    open(context, clusterNamed(context));
}

void Workspace::retry()
{
    reload(QString(m_context), m_wanted.mustExist && m_wanted.context == m_context);
}

void Workspace::chooseNamespace(const QString &nameSpace)
{
    if (!nameSpace.isEmpty() && !m_listedNamespaces.contains(nameSpace))
        m_preferences.addTypedNamespace(m_context, nameSpace);
    m_preferences.setNamespace(m_context, nameSpace);
    follow(nameSpace);
}

std::unique_ptr<SetupReport> Workspace::checkSetUp()
{
    m_permissions.reconsider();
    if (m_context.isEmpty()) {
        const QString advice = m_contexts.isEmpty()
                                   ? Tr::tr("There is no kubeconfig with a context. Open the file that your cluster's "
                                            "admin gave you, or start the demo cluster.")
                                   : Tr::tr("Your kubeconfig has no current context. Pick one at the top left.");
        return std::make_unique<SetupReport>(failure(m_problem.value_or(Error{Error::NotFound, advice})), QString());
    }
    // The open cluster is preferred because it has signed in already.
    const Result<std::shared_ptr<Cluster>> fresh = m_catalog.open(m_context);
    return std::make_unique<SetupReport>(fresh && m_cluster ? m_cluster : fresh,
                                         fresh && !m_cluster ? (*fresh)->defaultNamespace() : homeNamespace());
}

Result<std::shared_ptr<Cluster>> Workspace::clusterNamed(const QString &context)
{
    if (std::shared_ptr<Cluster> open = m_openClusters.value(context).lock())
        return open;
    return m_catalog.open(context).map([&](const std::shared_ptr<Cluster> &opened) {
        m_openClusters.insert(context, opened);
        return opened;
    });
}

std::shared_ptr<Occupancy> Workspace::occupancy() const
{
    std::shared_ptr<Occupancy> shared = m_occupancy.lock();
    if (!m_cluster || !m_cluster->capacity())
        return nullptr;
    // One namespace matters only to somebody who may not see them all.
    if (!shared || shared->cluster() != m_cluster
        || (shared->nameSpace() != homeNamespace() && !shared->fleet().seesAllLoads))
        m_occupancy = shared = std::make_shared<Occupancy>(m_cluster, homeNamespace());
    return shared;
}

QString Workspace::homeNamespace() const
{
    return m_namespace.isEmpty() && m_cluster ? m_cluster->defaultNamespace() : m_namespace;
}

QStringList Workspace::namespaces() const
{
    if (!m_cluster)
        return {};
    QStringList names = m_listedNamespaces;
    if (names.isEmpty())
        names = knownNamespaces();
    if (!m_namespace.isEmpty())
        names.append(m_namespace);
    names.sort();
    names.removeDuplicates();
    return names;
}

QStringList Workspace::knownNamespaces() const
{
    return m_cluster ? QStringList{m_cluster->defaultNamespace()} + m_preferences.typedNamespaces(m_context)
                     : QStringList();
}

LoginActivity &Workspace::loginActivity() const
{
    return m_catalog.loginActivity();
}

void Workspace::reload(const QString &wantedContext, bool mustExist)
{
    m_wanted = {wantedContext, mustExist};
    close();
    const Result<ClusterListing> listing = m_catalog.list();
    m_contexts = listing.value_or(ClusterListing()).names + m_preferences.addedClusters();
    if (mustExist || m_contexts.contains(wantedContext)) {
        open(wantedContext, m_catalog.open(wantedContext));
    } else if (listing && !listing->current.isEmpty()) {
        open(listing->current, m_catalog.open(listing->current));
    } else {
        m_problem = listing ? std::nullopt : std::optional(listing.error());
        emit changed();
    }
}

// An open cluster follows its own entry, and stays if that goes: the file may be in the middle of an edit.
void Workspace::takeChangedCatalog()
{
    if (!m_cluster) {
        if (!m_demoProgress)
            reload(QString(m_wanted.context), m_wanted.mustExist);
        return;
    }
    const Result<ClusterListing> listing = m_catalog.list();
    QStringList names = listing ? listing->names + m_preferences.addedClusters() : m_contexts;
    if (!names.contains(m_context))
        names.append(m_context);
    if (std::exchange(m_contexts, names) != names)
        emit changed();
}

void Workspace::open(const QString &name, const Result<std::shared_ptr<Cluster>> &opened)
{
    // The cluster may spell its name otherwise, and its jobs are filed under its own spelling.
    const QString context = opened ? (*opened)->context() : name;
    close();
    m_context = context;
    if (!opened) {
        m_problem = opened.error();
        emit changed();
        return;
    }
    m_openClusters.insert(context, m_cluster = *opened);
    qCInfo(lcWindow) << "Turning to the cluster" << context;
    if (!m_contexts.contains(context))
        m_contexts.append(context);
    m_requests = std::make_unique<QObject>();
    if (AccessReview *rights = m_cluster->accessReview())
        rights->watchUser(m_requests.get(), [this] { fetchClusterInfo(); });
    follow(m_preferences.nameSpace(context).value_or(m_cluster->defaultNamespace()));
}

void Workspace::close()
{
    m_permissions.follow(nullptr);
    m_jobs.clear();
    m_recorder.follow(nullptr, {});
    m_user.clear();
    m_requests.reset();
    m_cluster.reset();
    m_context.clear();
    m_listedNamespaces.clear();
    m_site = {};
    m_problem.reset();
}

void Workspace::follow(const QString &nameSpace)
{
    m_namespace = nameSpace;
    m_jobs.follow(*m_cluster, {nameSpace}, knownNamespaces());
    emit changed();
}

void Workspace::fetchClusterInfo()
{
    m_permissions.follow(m_cluster->accessReview());
    m_cluster->fetchUser(m_requests.get(), [this](const Result<QString> &user) {
        if (user && std::exchange(m_user, *user) != *user)
            m_recorder.follow(m_cluster, m_user);
    });
    m_cluster->fetchSiteDefaults(m_namespace, m_requests.get(),
                                 [this, asked = m_namespace](const Result<SiteDefaults> &site) {
                                     if (site && asked == m_namespace) {
                                         m_site = *site;
                                         emit changed();
                                     }
                                 });
    if (Namespaces *namespaces = m_cluster->namespaces()) {
        namespaces->list(m_requests.get(), [this](const Result<QStringList> &names) {
            m_listedNamespaces = names.value_or(m_listedNamespaces);
            emit changed();
        });
    }
}

} // namespace gpuperch
