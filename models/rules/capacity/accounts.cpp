#include "models/rules/capacity/accounts.h"

#include "base/text.h"

#include <QRegularExpression>
#include <QSet>

namespace gpuperch {

namespace {

constexpr std::array modelLabels{"nvidia.com/gpu.product"_L1,
                                 "amd.com/gpu.product-name"_L1,
                                 "cloud.google.com/gke-accelerator"_L1,
                                 "cloud.google.com/gke-tpu-accelerator"_L1,
                                 "karpenter.k8s.aws/instance-gpu-name"_L1,
                                 "eks.amazonaws.com/instance-gpu-name"_L1,
                                 "k8s.amazonaws.com/accelerator"_L1,
                                 "skypilot.co/accelerator"_L1};

using JobsByPod = QHash<QString, JobPtr>;

QString podKeyOf(const QString &nameSpace, const QString &pod)
{
    return nameSpace + u'/' + pod;
}

JobsByPod byPod(const QHash<QString, JobPtr> &jobs)
{
    JobsByPod found;
    for (const JobPtr &job : jobs) {
        for (const Replica &replica : mayHoldOrWait(*job) ? job->replicas : QList<Replica>())
            found.insert(podKeyOf(job->nameSpace, replica.name), job);
    }
    return found;
}

Tally tallyOf(const Node &node, const QString &resource)
{
    const qint64 healthy = node.allocatable.value(resource) / 1000;
    Tally tally{.total = std::max(node.capacity.value(resource) / 1000, healthy)};
    const bool takesPods = node.isReady && !node.isCordoned;
    if (!takesPods)
        tally.free = tally.largestFree = 0;
    if (!node.used) {
        // What is unused on a node that takes no pods cannot be told from what is used.
        tally.unavailable = takesPods ? std::optional(*tally.total - healthy) : std::nullopt;
        return tally;
    }
    tally.used = (node.used->value(resource) + 999) / 1000;
    tally.free = tally.largestFree = takesPods ? std::max<qint64>(healthy - *tally.used, 0) : 0;
    tally.unavailable = std::max<qint64>(*tally.total - *tally.used - *tally.free, 0);
    return tally;
}

void addToPool(QList<PoolAccount> &pools, const Unit &unit, const QString &model, const Tally &tally)
{
    const auto pool =
        std::ranges::find_if(pools, [&](const PoolAccount &each) { return each.unit == unit && each.model == model; });
    if (pool == pools.end()) {
        pools.append({unit, model, tally});
        return;
    }
    for (const auto figure : {&Tally::total, &Tally::unavailable, &Tally::used, &Tally::free, &Tally::largestFree}) {
        std::optional<qint64> &sum = pool->tally.*figure;
        const std::optional<qint64> &more = tally.*figure;
        if (sum && more)
            sum = figure == &Tally::largestFree ? std::max(*sum, *more) : *sum + *more;
        else
            sum.reset();
    }
}

void accountNodes(Accounts &accounts, const FleetView &fleet, const JobsByPod &jobs)
{
    QHash<QString, QList<const PodLoad *>> loadsByNode;
    QSet<QString> saidToBeGpus;
    for (const PodLoad &load : fleet.loads) {
        loadsByNode[load.node].append(&load);
        saidToBeGpus.insert(load.gpuResource);
    }
    for (const Node &node : fleet.nodes.value_or(QList<Node>())) {
        Amounts present = node.allocatable;
        addTo(present, node.capacity);
        for (const auto [resource, amount] : present.asKeyValueRange()) {
            if (amount == 0 || (!isAcceleratorResource(resource) && !saidToBeGpus.contains(resource)))
                continue;
            NodeAccount account{.node = node.name,
                                .unit = unitOn(node, resource),
                                .model = modelOf(node),
                                .condition = !node.isReady     ? u"not ready"_s
                                             : node.isCordoned ? u"cordoned"_s
                                                               : QString(),
                                .isReserved = node.isReserved,
                                .tally = tallyOf(node, resource)};
            account.unhealthy = *account.tally.total - node.allocatable.value(resource) / 1000;
            for (const PodLoad *load : loadsByNode.value(node.name)) {
                if (const qint64 count = (load->requests.value(resource) + 999) / 1000; count > 0)
                    account.holdings.append(
                        {load->nameSpace, load->name, jobs.value(podKeyOf(load->nameSpace, load->name)), count});
            }
            addToPool(accounts.resources, account.unit, {}, account.tally);
            addToPool(accounts.models, account.unit, account.model, account.tally);
            accounts.nodes.append(account);
        }
    }
}

void addToShare(QList<ShareAccount> &shares, const ShareAccount &more)
{
    const auto share = std::ranges::find_if(
        shares, [&more](const ShareAccount &each) { return each.name == more.name && each.unit == more.unit; });
    if (share == shares.end()) {
        shares.append(more);
    } else {
        share->used += more.used;
        share->waiting += more.waiting;
    }
}

void accountShares(Accounts &accounts, const FleetView &fleet, const JobsByPod &jobs)
{
    QHash<QString, const Node *> nodes;
    if (fleet.nodes) {
        for (const Node &node : *fleet.nodes)
            nodes.insert(node.name, &node);
    }
    const auto likeliestUnit = [&accounts](const QString &resource) {
        const auto pool =
            std::ranges::find(accounts.resources, resource, [](const PoolAccount &each) { return each.unit.resource; });
        return pool == accounts.resources.end() ? unitOn({}, resource) : pool->unit;
    };
    const auto add = [&](const QString &nameSpace, const JobPtr &job, const Unit &unit, double amount, bool waits) {
        addToShare(accounts.teams, {job ? job->team() : nameSpace, unit, waits ? 0 : amount, waits ? amount : 0});
        addToShare(accounts.owners, {job ? job->owner : QString(), unit, waits ? 0 : amount, waits ? amount : 0});
        if (job && waits && !accounts.waitingJobs.contains(job))
            accounts.waitingJobs.append(job);
    };

    for (const PodLoad &load : fleet.loads + fleet.waiting) {
        const JobPtr job = jobs.value(podKeyOf(load.nameSpace, load.name));
        const Node *node = nodes.value(load.node);
        // The shares that it holds are counted with their users.
        for (const auto [resource, amount] : load.requests.asKeyValueRange()) {
            if (amount > 0 && !load.holdsShares && (isAcceleratorResource(resource) || resource == load.gpuResource))
                add(load.nameSpace, job, node ? unitOn(*node, resource) : likeliestUnit(resource),
                    static_cast<double>(amount) / 1000, load.node.isEmpty());
        }
        if (load.gpuFraction > 0)
            add(load.nameSpace, job, {u"gpu-fraction"_s, Unit::Fraction}, load.gpuFraction, load.node.isEmpty());
    }
}

// A job in a queue has no pods yet, and its row says only how many whole GPUs it wants.
void accountQueuedJobs(Accounts &accounts, const QHash<QString, JobPtr> &jobs)
{
    const auto whole = std::ranges::find_if(accounts.resources, [](const PoolAccount &each) {
        return each.unit.kind == Unit::Whole || each.unit.kind == Unit::Dra;
    });
    const Unit unit = whole == accounts.resources.end() ? Unit{u"nvidia.com/gpu"_s} : whole->unit;
    for (const JobPtr &job : jobs) {
        if (job->progress.state != JobState::Queued || job->gpus <= 0 || accounts.waitingJobs.contains(job))
            continue;
        addToShare(accounts.teams, {job->team(), unit, 0, job->gpus});
        addToShare(accounts.owners, {job->owner, unit, 0, job->gpus});
        accounts.waitingJobs.append(job);
    }
}

bool showsDra(const FleetView &fleet)
{
    const auto hasUnlistedGpus = [](const Node &node) {
        return node.labels.contains(modelLabels.front())
               && std::ranges::none_of(node.capacity.keys(),
                                       [](const QString &name) { return isAcceleratorResource(name); });
    };
    return std::ranges::any_of(fleet.loads, &PodLoad::usesDra)
           || std::ranges::any_of(fleet.nodes.value_or(QList<Node>()), hasUnlistedGpus);
}

} // namespace

QString Unit::title() const
{
    static const QHash<QString, QString> wholes{
        {u"nvidia.com"_s, Tr::tr("GPUs")},       {u"yarn.io"_s, Tr::tr("GPUs")},
        {u"amd.com"_s, Tr::tr("AMD GPUs")},      {u"gpu.intel.com"_s, Tr::tr("Intel GPUs")},
        {u"habana.ai"_s, Tr::tr("Gaudi cards")}, {u"aws.amazon.com"_s, Tr::tr("Neuron devices")},
        {u"google.com"_s, Tr::tr("TPUs")}};
    switch (kind) {
    case Whole:
        if (resource.startsWith("nvidia.com/"_L1) && resource != u"nvidia.com/gpu")
            return Tr::tr("%1 GPUs").arg(resource.section(u'/', 1));
        return wholes.value(resource.section(u'/', 0, 0), resource);
    case Slice:
        if (resource.endsWith("/neuroncore"_L1))
            return Tr::tr("Neuron cores");
        return resource.contains("/mig-"_L1) ? Tr::tr("%1 slices").arg(resource.section("/mig-"_L1, 1))
                                             : Tr::tr("MIG slices");
    case Share:
        return Tr::tr("time-sliced shares");
    case Fraction:
        return Tr::tr("GPUs in fractions");
    case Dra:
        return resource.startsWith(draPrefix) ? Tr::tr("GPUs through DRA") : Tr::tr("DRA devices");
    }
    Q_UNREACHABLE();
}

QString Unit::kindName() const
{
    return QStringList{u"whole"_s, u"slice"_s, u"share"_s, u"fraction"_s, u"dra"_s}.at(kind);
}

// Some operators leave the other workers running when one has ended the job.
bool mayHoldOrWait(const Job &job)
{
    return !hasEnded(job.progress.state)
           || std::ranges::any_of(job.replicas, [](const Replica &each) { return !hasEnded(each.progress.state); });
}

Accounts accountsOf(const FleetView &fleet, const QHash<QString, JobPtr> &jobs)
{
    const JobsByPod jobsByPod = byPod(jobs);
    Accounts accounts;
    accountNodes(accounts, fleet, jobsByPod);
    std::ranges::stable_sort(accounts.resources, {},
                             [](const PoolAccount &pool) { return std::tuple(pool.unit.kind, -*pool.tally.total); });
    const auto rankOf = [&accounts](const Unit &unit) {
        return std::ranges::find(accounts.resources, unit, &PoolAccount::unit) - accounts.resources.begin();
    };
    std::ranges::sort(accounts.models, {},
                      [&](const PoolAccount &pool) { return std::tuple(rankOf(pool.unit), pool.model); });
    std::ranges::stable_sort(accounts.nodes, {},
                             [&](const NodeAccount &node) { return std::tuple(rankOf(node.unit), node.model); });

    accountShares(accounts, fleet, jobsByPod);
    accountQueuedJobs(accounts, jobs);
    for (QList<ShareAccount> *shares : {&accounts.teams, &accounts.owners})
        std::ranges::sort(*shares, {}, [&](const ShareAccount &share) {
            return std::tuple(rankOf(share.unit), share.unit.resource, -share.used, share.name);
        });
    std::ranges::sort(accounts.waitingJobs, {}, [](const JobPtr &job) { return std::tie(job->createdAt, job->id); });

    if (!fleet.status.isComplete())
        return accounts;
    if (!fleet.nodes) {
        accounts.caveats.append(Tr::tr("You may not list nodes, so the number of GPUs is unknown."));
        accounts.resources.append(PoolAccount{{u"nvidia.com/gpu"_s}});
        for (const ShareAccount &share : std::as_const(accounts.teams))
            addToPool(accounts.resources, share.unit, {}, {});
    }
    if (!fleet.seesAllLoads)
        accounts.caveats.append(Tr::tr("You may not list the pods of all namespaces, so the numbers of used and free "
                                       "GPUs are unknown, and only your own team is shown."));
    if (showsDra(fleet)) {
        accounts.resources.append(PoolAccount{{u"dra"_s, Unit::Dra}});
        accounts.caveats.append(Tr::tr("Some devices cannot be counted, as they are handed out through Dynamic "
                                       "Resource Allocation (DRA) or by no device plugin. To count them, you need the "
                                       "rights to list and watch resourceslices and all namespaces' resourceclaims."));
    }
    return accounts;
}

void addTo(QList<PoolAccount> &sum, const PoolAccount &more)
{
    addToPool(sum, more.unit, more.model, more.tally);
}

QString modelLabelOf(const Node &node)
{
    const auto *key =
        std::ranges::find_if(modelLabels, [&node](QLatin1StringView each) { return node.labels.contains(each); });
    return key == modelLabels.end() ? QString() : *key + u'=' + node.labels.value(*key);
}

QString modelOf(const Node &node)
{
    static const QRegularExpression noise(uR"(\b(NVIDIA|Tesla|GeForce|SXM\d?|PCIe|HBM\d\w?|SHARED)\b)"_s,
                                          QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression memory(uR"(\b(\d+)GB\b)"_s);
    const QString label = modelLabelOf(node);
    return QString(label.isEmpty() ? node.deviceModel : label.section(u'=', 1))
        .replace(u'-', u' ')
        .replace(u'_', u' ')
        .remove(noise)
        .replace(memory, uR"(\1 GB)"_s)
        .simplified();
}

Unit unitOn(const Node &node, const QString &resource)
{
    const bool isPlain = resource == u"nvidia.com/gpu";
    // Under these settings the plain name counts parts of cards. Shares that are renamed leave it whole.
    const bool isShared = (node.labels.value(u"nvidia.com/gpu.replicas"_s).toInt() > 1
                           && node.capacity.value(u"nvidia.com/gpu.shared"_s) == 0)
                          || node.labels.value(u"cloud.google.com/gke-max-shared-clients-per-gpu"_s).toInt() > 1;
    const bool isSliced = node.labels.value(modelLabels.front()).contains("-MIG-"_L1)
                          || node.labels.contains(u"cloud.google.com/gke-gpu-partition-size"_s);
    if (resource.endsWith(".shared"_L1) || (isPlain && isShared))
        return {resource, Unit::Share};
    if (resource.contains("/mig"_L1) || resource.endsWith("/neuroncore"_L1) || (isPlain && isSliced))
        return {resource, Unit::Slice};
    if (resource.startsWith(draPrefix))
        return {resource, Unit::Dra};
    return {resource};
}

} // namespace gpuperch
