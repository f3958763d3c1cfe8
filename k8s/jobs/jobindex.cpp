#include "k8s/jobs/jobindex.h"

#include "k8s/api/apireader.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/labels.h"

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

constexpr auto batchInterval = 50ms;
constexpr auto shortInterval = 2ms;
// Keeps the GUI thread's share of one batch within a frame.
constexpr size_t maxBatchRows = 1000;
constexpr auto rediscoveryDelay = 3s;

bool isLoading(const StoreBase *source)
{
    return source->status().state == FeedStatus::Loading;
}

QString jobsAround(const JobRecord &focus)
{
    const Job &row = focus.row;
    if (focus.kind != &jobKind())
        return usersJobsIn(row.nameSpace);
    return focus.role.isEmpty() || focus.leadKind
               ? resource::jobs.named(row.nameSpace, row.name)
               : resource::jobs.labelled(row.nameSpace, label::group + u'=' + row.name);
}

} // namespace

JobIndex::JobIndex(Cache &cache, QString context, JobScope scope, std::optional<JobRecord> focus)
    : m_cache(cache),
      m_context(std::move(context)),
      m_scope(std::move(scope)),
      m_focus(std::move(focus)),
      // One job is looked at before it is suspended or deleted, when a pod that is missed would lose its log.
      m_set(cache, m_focus ? Cache::Freshness::ListedNow : Cache::Freshness::Shared,
            {.rowChanged = std::bind_front(&JobIndex::touch, this),
             .podGone = [this](const QString &uid) { m_logs->forget(uid); },
             .ownerSeen = std::bind_front(&JobIndex::noteOwner, this),
             .statusChanged = [this] { schedulePublishing(); }})
{
    m_publishing.setSingleShot(true);
    m_rediscovery.setSingleShot(true);
    connect(&m_publishing, &QTimer::timeout, this, &JobIndex::publish);
    connect(&m_rediscovery, &QTimer::timeout, this, &JobIndex::discover);
}

void JobIndex::start()
{
    const QString &nameSpace = m_scope.nameSpace;
    m_logs.emplace(m_cache.reader(), [this](const QString &pod) { touch(m_focus ? m_focus->uid : m_set.rowOf(pod)); });
    m_deadlines.emplace(m_cache.reader(), std::bind_front(&JobIndex::touch, this));
    m_jobs = m_set.addWorkloads(m_focus ? jobsAround(*m_focus) : usersJobsIn(nameSpace));
    const QString allPods = resource::pods.path(nameSpace);
    const bool readsAllPods = m_scope.needsSucceededPods || m_cache.isWatching(allPods);
    QStringList podPaths =
        m_focus ? m_focus->podCollections() : QStringList{readsAllPods ? allPods : podsNotSucceededIn(nameSpace)};
    if (m_focus && m_focus->hasViewer)
        podPaths.append(resource::pods.labelled(nameSpace, label::viewerOf + u'=' + m_focus->row.name));
    for (const QString &path : std::as_const(podPaths))
        m_pods.append(m_set.addPods(path));
    m_events = {m_set.addEvents(warningsIn(nameSpace)), m_set.addEvents(noticesIn(nameSpace))};
    m_hasDiscovered = m_focus && (m_focus->kind == &jobKind() || m_focus->kind == &podKind());
    if (m_hasDiscovered)
        return;
    for (const ServedKind &served : builtInKinds()) {
        if (served.kind->needsGpus)
            m_otherKinds.insert(served.kind, m_set.addWorkloads(served.resource().path(nameSpace)));
    }
    discover();
}

void JobIndex::discover()
{
    discoverKinds(m_cache.reader(), this, [this](const Result<QList<ServedKind>> &kinds) {
        for (const ServedKind &served : kinds.value_or(QList<ServedKind>())) {
            if (!m_otherKinds.contains(served.kind))
                m_otherKinds.insert(served.kind, m_set.addWorkloads(served.resource().path(m_scope.nameSpace)));
        }
        if (!kinds)
            m_rediscovery.start(5 * rediscoveryDelay);
        m_hasDiscovered = true;
        schedulePublishing();
    });
}

// So an operator that is installed later is found without asking again and again.
void JobIndex::noteOwner(const WorkloadKind &kind)
{
    if (m_hasDiscovered && !m_focus && &kind != &jobKind() && !m_otherKinds.contains(&kind)
        && !m_rediscovery.isActive())
        m_rediscovery.start(rediscoveryDelay);
}

void JobIndex::touch(const QString &uid)
{
    if (!uid.isEmpty())
        m_touched.insert(m_focus ? m_focus->uid : uid);
    schedulePublishing();
}

std::function<void()> JobIndex::touching(const QSet<QString> &rows)
{
    return [this, &rows] {
        m_touched.unite(rows);
        schedulePublishing();
    };
}

void JobIndex::schedulePublishing()
{
    // Somebody waits for the first rows, and for the last answers that make the list complete.
    const bool isAwaited =
        m_status.state == FeedStatus::Loading && (!m_hasPublishedRows || (m_jobs && !isLoading(m_jobs) && knowsPods()));
    if (!m_publishing.isActive() || (isAwaited && m_publishing.intervalAsDuration() > shortInterval))
        m_publishing.start(isAwaited ? shortInterval : batchInterval);
}

void JobIndex::publish()
{
    if (std::exchange(m_couldReadPods, mayReadPods()) != mayReadPods())
        std::ranges::for_each(m_set.workloadUids(), std::bind_front(&JobIndex::touch, this));

    const bool hasPods = knowsPods() || !mayReadPods();
    const bool hasKinds = knowsKinds();
    if (std::exchange(m_knewPodsAndKinds, {hasPods, hasKinds}) != std::pair(hasPods, hasKinds))
        m_touched.unite(std::exchange(m_heldBack, {}));
    JobBatch batch;
    auto uid = m_touched.cbegin();
    while (uid != m_touched.cend() && batch.changed.size() < maxBatchRows) {
        const JobRecord *job = m_set.workload(*uid);
        // Shown before its pods are known, a running job would read as pending; before its owner is, a part as a job.
        if (job
            && ((!hasPods && job->row.progress.state != JobState::Succeeded && m_set.podsUnder(*uid).empty())
                || (!job->leadUid.isEmpty() && !hasKinds))) {
            m_heldBack.insert(*uid);
            uid = m_touched.erase(uid);
            continue;
        }
        m_heldBack.remove(*uid);
        m_fleetReaders.remove(*uid);
        m_queuedRows.remove(*uid);
        m_deviceReaders.remove(*uid);
        if (std::optional<Job> row = job ? rowOf(*job) : std::nullopt) {
            batch.changed.push_back(std::make_shared<const Job>(std::move(*row)));
        } else {
            m_deadlines->forget(*uid);
            batch.removedIds.append(*uid);
        }
        uid = m_touched.erase(uid);
    }

    if (uid == m_touched.cend()) {
        if (m_fleetReaders.isEmpty())
            m_fleet.reset();
        if (m_queuedRows.isEmpty())
            m_kueue.reset();
        if (m_deviceReaders.isEmpty())
            m_devices.reset();
        if (hasPods && !isLoading(m_jobs))
            m_logs->readWanted();
        m_status = status();
    } else {
        m_publishing.start(0ms);
    }
    m_hasPublishedRows |= !batch.changed.empty();
    batch.status = m_status;
    emit published(batch);
}

std::optional<Job> JobIndex::rowOf(const JobRecord &job)
{
    if (!m_focus && !mayBeRow(job))
        return std::nullopt;
    const Job row = rowFor(job, cluesFor(job.uid));
    // The devices that it claims may be network cards.
    const bool needsGpus = job.kind->needsGpus || job.kind == &podKind();
    if (!m_focus && needsGpus && !job.asksForGpus && row.gpus == 0 && row.gpuParts.isEmpty())
        return std::nullopt;
    return m_deadlines->explained(withPlaceInQueue(row));
}

bool JobIndex::mayBeRow(const JobRecord &job) const
{
    // One of our own roles without its lead is about to be collected.
    if (job.leadKind == &jobKind() || m_set.rowOf(job.uid) != job.uid)
        return false;
    return !job.kind->needsGpus || job.asksForGpus || !job.deviceClaims.isEmpty()
           || std::ranges::any_of(m_set.podsOf(job), [](const PodRecord *pod) { return pod->alone != nullptr; });
}

bool JobIndex::knowsPods() const
{
    return std::ranges::all_of(m_pods, [](const StoreBase *source) { return source->status().isComplete(); });
}

bool JobIndex::knowsKinds() const
{
    return m_hasDiscovered && !m_set.isLookingForOwners() && std::ranges::none_of(m_otherKinds, isLoading);
}

bool JobIndex::mayReadPods() const
{
    const FeedStatus &pods = m_pods.first()->status();
    return pods.state != FeedStatus::Unavailable || pods.error->kind != Error::Forbidden;
}

FeedStatus JobIndex::status() const
{
    FeedStatus status = mayReadPods() ? combinedStatus({m_jobs, m_pods.first()}) : m_jobs->status();
    if (status.error && status.error->kind == Error::Forbidden) {
        status.error->detail = status.error->message;
        status.error->message = m_scope.nameSpace.isEmpty()
                                    ? Tr::tr("You may not see the jobs of all namespaces. Choose one of your own.")
                                    : Tr::tr("You may not see the jobs in %1. Choose another namespace, or ask an "
                                             "admin for the permissions “list” and “watch” on jobs.")
                                          .arg(m_scope.nameSpace);
    }
    if (status.state != FeedStatus::Live)
        return status;

    // The rest only adds to the list, which waits for its first answer but works without it.
    const bool awaitsMore = std::ranges::any_of(m_events + m_pods, isLoading) || !knowsKinds()
                            || (m_fleet && m_fleet->isLoading()) || (m_kueue && m_kueue->isLoading())
                            || (m_devices && m_devices->isLoading()) || m_logs->isWorthWaitingFor()
                            || m_deadlines->isReading();
    if (awaitsMore && !m_status.isComplete())
        return {FeedStatus::Loading};
    if (!mayReadPods()) {
        status.error = Error{Error::Forbidden, Tr::tr("You may not list pods here, so reasons and nodes are missing."),
                             m_pods.first()->status().error->message};
    }
    return status;
}

DiagnosisSources JobIndex::cluesFor(const QString &row)
{
    const auto fleet = [this, row]() -> const FleetView & {
        m_fleetReaders.insert(row);
        if (!m_fleet)
            m_fleet.emplace(m_cache, m_scope.nameSpace, touching(m_fleetReaders));
        return m_fleet->view();
    };
    const auto devices = [this, row]() -> const DeviceClaims & {
        m_deviceReaders.insert(row);
        if (!m_devices)
            m_devices.emplace(m_cache, m_scope.nameSpace, touching(m_deviceReaders));
        return m_devices->claims();
    };
    return {std::bind_front(&WorkloadSet::eventsAbout, &m_set), fleet, std::bind_front(&FailureLogs::of, &*m_logs),
            devices};
}

Job JobIndex::rowFor(const JobRecord &job, const DiagnosisSources &clues) const
{
    const Pods pods = m_set.podsOf(job);
    Job row = jobRow(job, mayReadPods() ? &pods : nullptr, clues);
    row.context = m_context;
    row.board = boardStateOf(job, pods, m_set.podsUnder(job.viewerKey()), clues);
    // A TrainJob's runtime may give the number of nodes, which then shows only in its JobSet.
    for (const JobRecord *part : job.kind->hasTemplates ? std::vector<const JobRecord *>() : m_set.partsOf(job))
        row.gpus = std::max(row.gpus, part->row.gpus);
    for (const JobRecord *part : job.kind == &jobKind() ? m_set.partsOf(job) : std::vector<const JobRecord *>()) {
        const Pods ofPart = m_set.podsOf(*part);
        mergeRoleRow(row, jobRow(*part, mayReadPods() ? &ofPart : nullptr, clues), part->role);
    }
    return row;
}

Job JobIndex::withPlaceInQueue(Job row)
{
    if (row.progress.reason != Reason::WaitingInQueue)
        return row;
    m_queuedRows.insert(row.id);
    if (!m_kueue)
        m_kueue.emplace(m_cache, m_scope.nameSpace, touching(m_queuedRows));
    row.progress = m_kueue->progressOf(row.id, row.progress);
    return row;
}

} // namespace gpuperch::k8s
