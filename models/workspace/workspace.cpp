#include "models/workspace/workspace.h"

#include "base/logging.h"
#include "models/operations/setupreport.h"
#include "models/storage/userdata.h"
#include "models/workspace/desktopalerts.h"

namespace gpuperch {

Workspace::Workspace(ClusterCatalog &catalog, Preferences &preferences)
    : m_catalog(catalog), m_preferences(preferences), m_history(historyFolder())
{
    relaySignalsOf(m_current);
    catalog.watch(this, [this] { takeChangedCatalog(); });
}

void Workspace::start(const Request &request)
{
    m_kubeconfig = request.kubeconfig.isEmpty() ? m_preferences.kubeconfig() : request.kubeconfig;
    m_catalog.useFile(m_kubeconfig);
    if (request.allContexts || !request.contexts.isEmpty()) {
        const QString first = gatherRequested(request);
        reload(first, !first.isEmpty());
    } else if (request.context.isEmpty() && request.kubeconfig.isEmpty()) {
        const QStringList known = m_preferences.shownContexts().isEmpty() ? QStringList() : knownContexts();
        QStringList together = m_preferences.shownContexts();
        together.removeIf([&known](const QString &context) { return !known.contains(context); });
        const QString usable = gatherRequested({.contexts = together});
        reload(together.contains(m_preferences.context()) ? usable : m_preferences.context(), false);
    } else {
        reload(request.context, !request.context.isEmpty());
    }
    for (ShownCluster *each : std::as_const(m_shown)) {
        if (!request.nameSpace.isEmpty())
            each->follow(request.nameSpace);
        if (!request.project.isEmpty())
            each->followProject(request.project);
    }
}

QString Workspace::gatherRequested(const Request &request)
{
    QStringList usable;
    for (const QString &name : (request.allContexts ? knownContexts() : QStringList()) + request.contexts) {
        const Result<std::shared_ptr<Cluster>> opened = m_catalog.open(name);
        m_together.append(opened ? (*opened)->context() : name);
        if (opened)
            usable.append(m_together.last());
    }
    m_together.removeDuplicates();
    return usable.contains(m_preferences.context()) ? m_preferences.context() : usable.value(0, m_together.value(0));
}

QStringList Workspace::knownContexts() const
{
    return m_catalog.list().value_or(ClusterListing()).names + m_preferences.addedClusters();
}

void Workspace::useFile(const QString &path)
{
    m_kubeconfig = path;
    m_catalog.useFile(path);
    // The same names may mean other clusters in this file.
    m_openClusters.clear();
    m_together.clear();
    reload({}, false);
    if (!m_problem || path.isEmpty()) {
        m_preferences.setKubeconfig(path);
        m_preferences.setShownContexts({});
    }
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
    showOthers();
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
    added.removeAll(context());
    m_preferences.setAddedClusters(added);
    const bool wasTogether = m_together.removeAll(context()) > 0;
    reload(wasTogether ? m_together.value(0) : QString(), false);
}

void Workspace::chooseContext(const QString &context)
{
    m_preferences.setContext(context);
    m_wanted = {context, true};
    open(context, clusterNamed(context));
}

void Workspace::showTogether(const QStringList &contexts)
{
    m_together = contexts.size() > 1 ? contexts : QStringList();
    m_preferences.setShownContexts(m_together);
    if (contexts.contains(context())) {
        m_preferences.setContext(context());
        showOthers();
        emit changed();
        return;
    }
    const auto usable =
        std::ranges::find_if(contexts, [this](const QString &name) { return clusterNamed(name).has_value(); });
    chooseContext(usable == contexts.end() ? contexts.first() : *usable);
}

void Workspace::retry()
{
    reload(QString(context()), m_wanted.mustExist && m_wanted.context == context());
}

void Workspace::retry(const QString &context)
{
    ShownCluster *shown = shownNamed(context);
    if (shown == &m_current) {
        retry();
    } else if (shown) {
        const std::optional<QString> nameSpace = shown->cluster() ? std::optional(shown->nameSpace()) : std::nullopt;
        shown->open(context, openAfresh(context));
        shown->setChecksPulse(true);
        shown->follow(nameSpace.value_or(shown->usualNamespace()));
    }
}

void Workspace::chooseNamespace(const QString &nameSpace)
{
    const bool leavesAll = this->nameSpace().isEmpty() && !nameSpace.isEmpty();
    for (const auto &[context, other] : m_others) {
        if (!other->cluster() || !other->cluster()->namespaces())
            continue;
        if (nameSpace.isEmpty() && !other->nameSpace().isEmpty())
            chooseNamespace(*other, nameSpace);
        else if (leavesAll && other->nameSpace().isEmpty())
            chooseNamespace(*other, other->homeNamespace());
    }
    chooseNamespace(m_current, nameSpace);
}

void Workspace::chooseNamespace(ShownCluster &shown, const QString &nameSpace)
{
    if (!nameSpace.isEmpty() && !shown.hasListed(nameSpace))
        m_preferences.addTypedNamespace(shown.context(), nameSpace);
    m_preferences.setNamespace(shown.context(), nameSpace);
    shown.follow(nameSpace);
}

std::unique_ptr<SetupReport> Workspace::checkSetUp()
{
    permissions().reconsider();
    if (context().isEmpty()) {
        const QString advice = m_contexts.isEmpty()
                                   ? Tr::tr("There is no kubeconfig that names a cluster (a context). Open the file "
                                            "that your cluster's admin gave you, or start the demo cluster.")
                                   : Tr::tr("Your kubeconfig does not say which cluster to use (it has no current "
                                            "context). Pick one at the top left.");
        return std::make_unique<SetupReport>(failure(m_problem.value_or(Error{Error::NotFound, advice})), QString());
    }
    // The open cluster is preferred because it has signed in already.
    const Result<std::shared_ptr<Cluster>> fresh = m_catalog.open(context());
    return std::make_unique<SetupReport>(fresh && cluster() ? cluster() : fresh,
                                         fresh && !cluster() ? (*fresh)->defaultNamespace() : homeNamespace());
}

ShownCluster *Workspace::shownNamed(const QString &context) const
{
    const auto found = std::ranges::find(m_shown, context, &ShownCluster::context);
    return found == m_shown.end() ? nullptr : *found;
}

Result<std::shared_ptr<Cluster>> Workspace::clusterNamed(const QString &context)
{
    if (std::shared_ptr<Cluster> open = m_openClusters.value(context).lock())
        return open;
    return openAfresh(context);
}

Result<std::shared_ptr<Cluster>> Workspace::openAfresh(const QString &context)
{
    return m_catalog.open(context).map([&](const std::shared_ptr<Cluster> &opened) {
        m_openClusters.insert(opened->context(), opened);
        return opened;
    });
}

QStringList Workspace::shownContexts() const
{
    QStringList names;
    std::ranges::transform(m_shown, std::back_inserter(names), &ShownCluster::context);
    names.removeAll(QString());
    return names;
}

DesktopAlerts &Workspace::alerts()
{
    if (!m_alerts)
        m_alerts = std::make_shared<DesktopAlerts>(*this);
    return *m_alerts;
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
        open(wantedContext, openAfresh(wantedContext));
    } else if (listing && !listing->current.isEmpty()) {
        open(listing->current, openAfresh(listing->current));
    } else {
        m_problem = listing ? std::nullopt : std::optional(listing.error());
        showOthers();
        emit changed();
    }
}

// An open cluster follows its own entry, and stays if that goes: the file may be in the middle of an edit.
void Workspace::takeChangedCatalog()
{
    if (!cluster()) {
        if (!m_demoProgress)
            reload(QString(m_wanted.context), m_wanted.mustExist);
        return;
    }
    const Result<ClusterListing> listing = m_catalog.list();
    QStringList names = listing ? listing->names + m_preferences.addedClusters() : m_contexts;
    for (const ShownCluster *each : std::as_const(m_shown)) {
        if (!names.contains(each->context()))
            names.append(each->context());
        if (!each->cluster())
            retry(QString(each->context()));
    }
    if (std::exchange(m_contexts, names) != names)
        emit changed();
}

void Workspace::open(const QString &name, const Result<std::shared_ptr<Cluster>> &opened)
{
    // The former cluster may stay on show, and should not have to sign in again.
    const std::shared_ptr<Cluster> former = cluster();
    QHash<QString, QString> namespaces;
    for (const ShownCluster *each : std::as_const(m_shown)) {
        if (showsSeveral() && each->cluster())
            namespaces.insert(each->context(), each->nameSpace());
    }
    m_current.open(name, opened);
    m_problem = opened ? std::nullopt : std::optional(opened.error());
    qCInfo(lcWindow) << "Turning to the cluster" << context();
    if (opened && !m_contexts.contains(context()))
        m_contexts.append(context());
    showOthers(namespaces);
    m_current.follow(namespaces.value(context(), m_current.usualNamespace()));
}

void Workspace::close()
{
    m_current.close();
    m_problem.reset();
}

void Workspace::showOthers(const QHash<QString, QString> &namespaces)
{
    std::map<QString, std::unique_ptr<ShownCluster>> leaving = std::exchange(m_others, {});
    QList<ShownCluster *> shown;
    for (const QString &name : m_together.contains(context()) ? m_together : QStringList{context()}) {
        if (name == context()) {
            shown.append(&m_current);
            continue;
        }
        std::unique_ptr<ShownCluster> &other = m_others[name] = std::move(leaving[name]);
        if (!other) {
            other = std::make_unique<ShownCluster>(m_preferences, m_history);
            other->open(name, clusterNamed(name));
            other->follow(namespaces.value(name, other->usualNamespace()));
            relaySignalsOf(*other);
        }
        if (!m_contexts.contains(name))
            m_contexts.append(name);
        shown.append(other.get());
    }
    m_shown = shown;
    emit shownChanged();
    for (ShownCluster *each : std::as_const(m_shown))
        each->setChecksPulse(showsSeveral());
}

void Workspace::relaySignalsOf(ShownCluster &shown)
{
    connect(&shown, &ShownCluster::changed, this, &Workspace::changed);
    connect(&shown, &ShownCluster::statusChanged, this, &Workspace::statusChanged);
    connect(&shown, &ShownCluster::gpuModelsChanged, this, &Workspace::gpuModelsChanged);
    connect(&shown.jobs(), &JobStore::jobsChanged, this, &Workspace::jobsChanged);
    connect(&shown.permissions(), &PermissionCache::changed, this, &Workspace::permissionsChanged);
}

} // namespace gpuperch
