#include "models/workspace/showncluster.h"

#include "models/domain/clustercatalog.h"
#include "models/domain/usagehistory.h"
#include "models/feeds/heartbeat.h"
#include "models/feeds/occupancy.h"
#include "models/storage/preferences.h"
#include "models/usage/usagerecorder.h"

namespace gpuperch {

namespace {

constexpr std::chrono::seconds pulsePatience(5);

} // namespace

ShownCluster::ShownCluster(const Preferences &preferences, History &history)
    : m_preferences(preferences), m_recorder(m_jobs, history)
{
    m_jobs.setTransform([this, &history](const JobPtr &job) {
        return hasLostItsCause(*job)
                   ? std::make_shared<const Job>(withSavedCause(*job, history.find(m_context, job->id)))
                   : job;
    });
    // Asking only once the jobs are live also covers a cluster that was unreachable at first.
    connect(&m_jobs, &JobStore::statusChanged, this, [this] {
        const FeedStatus &status = m_jobs.status();
        if (status.state == FeedStatus::Live || (status.error && status.error->kind == Error::Forbidden))
            fetchClusterInfo();
        emit statusChanged();
    });
    connect(&m_jobs, &JobStore::jobsChanged, this, &ShownCluster::watchGpuModels);
}

ShownCluster::~ShownCluster() = default;

void ShownCluster::open(const QString &name, const Result<std::shared_ptr<Cluster>> &opened)
{
    // The cluster may spell its name otherwise, and its jobs are filed under its own spelling.
    const QString context = opened ? (*opened)->context() : name;
    close();
    m_context = context;
    if (!opened) {
        m_problem = opened.error();
        return;
    }
    m_cluster = *opened;
    m_requests = std::make_unique<QObject>();
    if (AccessReview *rights = m_cluster->accessReview())
        rights->watchUser(m_requests.get(), [this] { fetchClusterInfo(); });
}

void ShownCluster::close()
{
    setChecksPulse(false);
    m_permissions.follow(nullptr);
    m_usage.reset();
    m_jobs.clear();
    m_recorder.follow(nullptr, {});
    m_user.clear();
    m_requests.reset();
    m_cluster.reset();
    m_context.clear();
    m_listedNamespaces.clear();
    m_site = {};
    m_gpuModels.reset();
    m_problem.reset();
}

void ShownCluster::follow(const QString &nameSpace)
{
    m_namespace = m_cluster && m_cluster->namespaces() ? nameSpace : QString();
    m_usage.reset();
    if (m_cluster) {
        m_jobs.follow(*m_cluster, {m_namespace}, knownNamespaces());
        m_usage = std::make_unique<UsageRecorder>(m_cluster, m_jobs, JobScope{m_namespace});
    }
    emit changed();
}

void ShownCluster::followProject(const QString &project)
{
    if (Namespaces *namespaces = m_cluster ? m_cluster->namespaces() : nullptr)
        namespaces->findProject(project, m_requests.get(),
                                [this](const Result<QString> &found) { follow(found.value_or(m_namespace)); });
}

void ShownCluster::setChecksPulse(bool checksPulse)
{
    SetupChecks *checks = checksPulse && m_cluster ? m_cluster->setupChecks() : nullptr;
    if (checks && !m_heartbeat) {
        m_heartbeat = std::make_unique<Heartbeat>(*checks, pulsePatience);
        connect(m_heartbeat.get(), &Heartbeat::changed, this, &ShownCluster::takePulse);
    } else if (!checks && m_heartbeat) {
        m_heartbeat.reset();
        takePulse();
    }
}

QString ShownCluster::title() const
{
    return clusterTitleOf(m_context);
}

QString ShownCluster::usualNamespace() const
{
    return m_preferences.nameSpace(m_context).value_or(m_cluster ? m_cluster->defaultNamespace() : QString());
}

QString ShownCluster::homeNamespace() const
{
    return m_namespace.isEmpty() && m_cluster ? m_cluster->defaultNamespace() : m_namespace;
}

QStringList ShownCluster::namespaces() const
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

void ShownCluster::refreshNamespaces()
{
    if (Namespaces *namespaces = m_cluster ? m_cluster->namespaces() : nullptr) {
        namespaces->list(m_requests.get(), [this](const Result<QStringList> &names) {
            if (names && std::exchange(m_listedNamespaces, *names) != *names)
                emit changed();
        });
    }
}

QString ShownCluster::gpusWithModelOf(const Job &job) const
{
    if (!m_gpuModels || job.nodes.isEmpty() || job.gpus == 0 || !job.gpuParts.isEmpty())
        return {};
    const QString model = m_gpuModels->value(job.nodes.first());
    const auto hasIt = [&](const QString &node) { return m_gpuModels->value(node) == model; };
    return !model.isEmpty() && std::ranges::all_of(job.nodes, hasIt) ? u"%1 × %2"_s.arg(job.gpusText(), model)
                                                                     : QString();
}

QStringList ShownCluster::knownNamespaces() const
{
    return m_cluster ? QStringList{m_cluster->defaultNamespace()} + m_preferences.typedNamespaces(m_context)
                     : QStringList();
}

std::optional<Error> ShownCluster::ledgerTrouble() const
{
    return m_usage ? m_usage->trouble() : std::nullopt;
}

std::shared_ptr<Occupancy> ShownCluster::occupancy() const
{
    std::shared_ptr<Occupancy> shared = m_occupancy.lock();
    if (!m_cluster || !m_cluster->capacity())
        return nullptr;
    // One namespace matters only to somebody who may not see them all.
    if (!shared || shared->cluster() != m_cluster
        || (shared->nameSpace() != homeNamespace() && !shared->fleet().seesAllLoads)) {
        m_occupancy = shared = std::make_shared<Occupancy>(m_cluster, homeNamespace());
        shared->setSilence(silence());
    }
    return shared;
}

FeedStatus ShownCluster::status() const
{
    const FeedStatus &status = m_jobs.status();
    if (m_problem)
        return {FeedStatus::Unavailable, m_problem};
    if (const std::optional<Error> error = silence(); error && status.state == FeedStatus::Live)
        return {FeedStatus::Stale, error};
    return status;
}

ShownCluster::Health ShownCluster::health() const
{
    const FeedStatus known = status();
    switch (known.state) {
    case FeedStatus::Loading:
        return silence() ? Health::Slow : Health::Loading;
    case FeedStatus::Live:
        return Health::Live;
    case FeedStatus::Stale:
        return Health::Stale;
    case FeedStatus::Unavailable:
        return known.error && known.error->kind == Error::Forbidden ? Health::Forbidden : Health::Down;
    }
    Q_UNREACHABLE();
}

std::optional<Error> ShownCluster::silence() const
{
    if (!m_heartbeat || !m_heartbeat->isMissing())
        return std::nullopt;
    return Error{Error::Unreachable, Tr::tr("The cluster has stopped answering.")};
}

void ShownCluster::takePulse()
{
    if (const std::shared_ptr<Occupancy> shared = m_occupancy.lock())
        shared->setSilence(silence());
    emit statusChanged();
}

void ShownCluster::fetchClusterInfo()
{
    m_permissions.follow(m_cluster->accessReview());
    m_cluster->fetchUser(m_requests.get(), [this](const Result<QString> &user) {
        if (user && std::exchange(m_user, *user) != *user) {
            m_recorder.follow(m_cluster, m_user);
            emit changed();
        }
    });
    m_cluster->fetchSiteDefaults(m_namespace, m_requests.get(),
                                 [this, asked = m_namespace](const Result<SiteDefaults> &site) {
                                     if (site && asked == m_namespace) {
                                         m_site = *site;
                                         emit changed();
                                     }
                                 });
    refreshNamespaces();
}

// The ledger has the same watch, so this costs the cluster nothing more.
void ShownCluster::watchGpuModels()
{
    UsageHistory *history = m_cluster ? m_cluster->usageHistory() : nullptr;
    if (!history || m_gpuModels || m_jobs.gpusInUse() == 0)
        return;
    m_gpuModels.emplace();
    auto *watch = new QObject(m_requests.get());
    history->watchModels(watch, [this, watch](const NodeModels &models) {
        if (models.status.error && models.status.error->kind == Error::Forbidden)
            watch->deleteLater();
        if (std::exchange(m_gpuModels, models.byNode) != models.byNode)
            emit gpuModelsChanged();
    });
}

QString titleOf(ShownCluster::Health health)
{
    return QStringList{Tr::tr("Loading"),     Tr::tr("Slow"),          Tr::tr("Live"),
                       Tr::tr("Out of date"), Tr::tr("Not connected"), Tr::tr("Not permitted")}
        .at(static_cast<int>(health));
}

} // namespace gpuperch
