#include "k8s/objects/queuerecords.h"

#include "base/quantity.h"
#include "k8s/objects/kinds.h"
#include "k8s/objects/podrequest.h"
#include "k8s/objects/statusrules.h"

namespace gpuperch::k8s {

namespace {

// Keeps sums from overflowing.
constexpr double largestAmount = 1e16;

qint64 boundedProduct(qint64 amount, qint64 factor)
{
    return static_cast<qint64>(
        std::clamp(static_cast<double>(amount) * static_cast<double>(factor), 0.0, largestAmount));
}

qint64 amountIn(const JsonView &value)
{
    return value.utf8().empty() ? boundedProduct(value.integer(), 1000)
                                : std::max<qint64>(Quantity::parse(value.string()).value_or(Quantity()).thousandths, 0);
}

std::optional<int> countIn(const JsonView &value)
{
    return value.exists() ? std::optional(static_cast<int>(std::clamp<qint64>(value.integer(), 0, INT_MAX)))
                          : std::nullopt;
}

JsonView eitherOf(const JsonView &newer, const JsonView &older)
{
    return newer.exists() ? newer : older;
}

QueueQuota &allowanceFor(Queue &queue, const QString &resource, const QString &flavor = {})
{
    const auto found = std::ranges::find_if(
        queue.allowances, [&](const QueueQuota &each) { return each.resource == resource && each.flavor == flavor; });
    return found == queue.allowances.end() ? queue.allowances.emplace_back(QueueQuota{resource, flavor}) : *found;
}

void putAcceleratorsFirst(Queue &queue)
{
    std::ranges::stable_sort(queue.allowances, {},
                             [](const QueueQuota &each) { return !isAcceleratorResource(each.resource); });
}

void readKueueAllowances(const JsonView &object, Queue &queue)
{
    for (const JsonView &group : object["spec"]["resourceGroups"].items()) {
        for (const JsonView &flavor : group["flavors"].items()) {
            for (const JsonView &quota : flavor["resources"].items()) {
                QueueQuota &allowance = allowanceFor(queue, quota["name"].string(), flavor["name"].string());
                allowance.limit = amountIn(quota["nominalQuota"]);
                allowance.mayBorrow = !queue.parent.isEmpty()
                                      && (!quota["borrowingLimit"].exists() || amountIn(quota["borrowingLimit"]) > 0);
            }
        }
    }
    // What is reserved is closed to others, even while its admission checks run.
    const JsonView status = object["status"];
    for (const JsonView &flavor :
         eitherOf(status["flavorsReservation"], eitherOf(status["flavorsUsage"], status["flavorUsage"])).items()) {
        for (const JsonView &usage : flavor["resources"].items()) {
            QueueQuota &allowance = allowanceFor(queue, usage["name"].string(), flavor["name"].string());
            allowance.used = amountIn(usage["total"]);
            allowance.borrowed = amountIn(usage["borrowed"]);
        }
    }
    putAcceleratorsFirst(queue);
}

WorkloadRecord::Stage stageIn(const JsonView &workload)
{
    if (conditionOf(workload, "Finished")["reason"].utf8() == "FailedToStart")
        return WorkloadRecord::FailedToStart;
    if (conditionOf(workload, "Finished").exists() || workload["metadata"]["deletionTimestamp"].exists())
        return WorkloadRecord::Finished;
    if (conditionOf(workload, "Admitted").exists())
        return WorkloadRecord::Admitted;
    if (conditionOf(workload, "QuotaReserved").exists())
        return WorkloadRecord::BeingChecked;
    const JsonView active = workload["spec"]["active"];
    return active.exists() && !active.boolean() ? WorkloadRecord::Deactivated : WorkloadRecord::Pending;
}

// Kueue sends these two to the back of the line; one that was preempted keeps its place.
qint64 queuedSince(const JsonView &workload)
{
    const JsonView eviction = conditionOf(workload, "Evicted");
    const std::string_view reason = eviction["reason"].utf8();
    return reason == "PodsReadyTimeout" || reason == "AdmissionCheck"
               ? eviction["lastTransitionTime"].time()
               : workload["metadata"]["creationTimestamp"].time();
}

void readJobOf(const JsonView &workload, WorkloadRecord &record)
{
    const JsonView metadata = workload["metadata"];
    JobRef &job = record.waiter.job;
    job = {metadata["namespace"].string(), metadata["name"].string(), {}, u"Workload"_s};
    const std::vector<JsonView> owners = metadata["ownerReferences"].items();
    if (owners.empty())
        return;
    const JsonView owner = owners.front();
    job = {job.nameSpace, owner["name"].string(), owner["uid"].string(), owner["kind"].string()};
    if (const WorkloadKind *kind = workloadKindOf(owner["apiVersion"].string(), job.kind)) {
        job.kind = shownNameOf(*kind);
        record.jobResource = QString::fromLatin1(kind->group) + u'/' + QLatin1StringView(kind->plural);
    }
}

} // namespace

QuotaRecord QuotaRecord::decode(const JsonView &quota)
{
    const JsonView metadata = quota["metadata"];
    Queue queue{.kind = Queue::Quota, .name = metadata["name"].string(), .nameSpace = metadata["namespace"].string()};
    if (!quota["spec"]["scopes"].items().empty() || quota["spec"]["scopeSelector"].exists()) {
        queue.note = Tr::tr("It applies only to some pods, so its limits are not shown.");
        queue.isScoped = true;
        return {metadata["uid"].string(), queue};
    }
    const Amounts hard = amountsOf(quota["spec"]["hard"]);
    const Amounts used = amountsOf(quota["status"]["used"]);
    for (const auto [name, limit] : hard.asKeyValueRange()) {
        if (!used.contains(name)) {
            queue.uncounted.insert(name, limit);
            const bool isIgnored = isAcceleratorResource(name) && !name.startsWith("requests."_L1) && !used.isEmpty();
            queue.note =
                isIgnored ? Tr::tr("Kubernetes ignores its key %1. Only one that starts with “requests.” limits GPUs.")
                                .arg(name)
                          : Tr::tr("The cluster has not counted all its use yet.");
            continue;
        }
        QueueQuota &allowance = allowanceFor(queue, name.startsWith("requests."_L1) ? name.section(u'.', 1) : name);
        allowance.limit = std::min(limit, allowance.limit.value_or(limit));
        allowance.used = used.value(name);
    }
    putAcceleratorsFirst(queue);
    return {metadata["uid"].string(), queue};
}

KueueRecord KueueRecord::decode(const JsonView &object)
{
    const JsonView spec = object["spec"];
    Queue queue{.kind = Queue::KueueCluster,
                .name = object["metadata"]["name"].string(),
                .parent = eitherOf(spec["cohortName"], spec["cohort"]).string(),
                .admitted = countIn(object["status"]["admittedWorkloads"]),
                .pending = countIn(object["status"]["pendingWorkloads"]),
                .isHeld = spec["stopPolicy"].utf8().starts_with("Hold"),
                .isStrict = spec["queueingStrategy"].utf8() == "StrictFIFO"};
    if (object["kind"].utf8() == "LocalQueue") {
        queue.kind = Queue::KueueLocal;
        queue.nameSpace = object["metadata"]["namespace"].string();
        queue.parent = spec["clusterQueue"].string();
    }
    if (!queue.isHeld)
        queue.note = conditionOf(object, "Active", "False")["message"].string();
    readKueueAllowances(object, queue);
    return {object["metadata"]["uid"].string(), queue};
}

WorkloadRecord WorkloadRecord::decode(const JsonView &workload)
{
    const JsonView spec = workload["spec"];
    WorkloadRecord record{.uid = workload["metadata"]["uid"].string(), .stage = stageIn(workload)};
    if (record.stage == Finished)
        return record;
    record.localQueue = spec["queueName"].string();
    record.waiter = {.id = record.uid,
                     .since = queuedSince(workload),
                     .priority = std::clamp<qint64>(spec["priority"].integer(), INT_MIN, INT_MAX),
                     .priorityName = eitherOf(spec["priorityClassRef"]["name"], spec["priorityClassName"]).string()};
    readJobOf(workload, record);
    for (const JsonView &set : spec["podSets"].items()) {
        Amounts requests = requestsOf(set["template"]["spec"]);
        for (qint64 &amount : requests)
            amount = boundedProduct(amount, set["count"].integer(1));
        addTo(record.waiter.requests, requests);
    }
    record.waiter.gpus = gpusIn(record.waiter.requests);
    record.takesPodPriority = spec["priorityClassRef"]["kind"].utf8() == "PriorityClass"
                              || spec["priorityClassSource"].utf8().starts_with("scheduling.k8s.io");

    const JsonView refusal = conditionOf(workload, "QuotaReserved", "False");
    record.verdict = (record.stage == FailedToStart ? conditionOf(workload, "Finished") : refusal)["message"].string();
    // The message has a clause for each flavor, and one that is merely in use is enough for hope.
    record.neverFits = refusal["reason"].utf8() == "ExceedsMaxQuota"
                       || ((record.verdict.contains("> maximum capacity"_L1)
                            || record.verdict.contains("unavailable in ClusterQueue"_L1))
                           && !record.verdict.contains("unused quota"_L1));
    return record;
}

KaiRecord KaiRecord::decode(const JsonView &object)
{
    struct Share
    {
        const char *key;
        QString resource;
        qint64 thousandthsInUnit;
    };
    static const QList<Share> shares{
        {"gpu", u"nvidia.com/gpu"_s, 1000}, {"cpu", u"cpu"_s, 1}, {"memory", u"memory"_s, 1'000'000'000}};

    Queue queue{.kind = Queue::Kai,
                .name = object["metadata"]["name"].string(),
                .parent = object["spec"]["parentQueue"].string()};
    const Amounts allocated = amountsOf(object["status"]["allocated"]);
    for (const auto &[key, resource, thousandthsInUnit] : shares) {
        const JsonView share = object["spec"]["resources"][key];
        if (!share.exists())
            continue;
        QueueQuota &allowance = allowanceFor(queue, resource);
        allowance.used = allocated.value(resource);
        // Negative for no limit. A fraction is read as none too, rather than rounded.
        qint64 quota = share["quota"].exists() ? share["quota"].integer(-1) : 0;
        // A queue that is promised everything is bounded by its limit alone.
        if (share["quota"].integer() < 0 && share["limit"].exists())
            quota = share["limit"].integer(-1);
        if (quota < 0)
            continue;
        allowance.limit = boundedProduct(quota, thousandthsInUnit);
        allowance.borrowed = std::max<qint64>(allowance.used - *allowance.limit, 0);
        allowance.mayBorrow = share["limit"].integer() < 0 || share["limit"].integer() > quota;
        if (share["limit"].integer() >= 0)
            allowance.ceiling = boundedProduct(share["limit"].integer(), thousandthsInUnit);
    }
    return {object["metadata"]["uid"].string(), queue};
}

KaiPodRecord KaiPodRecord::decode(const JsonView &pod)
{
    const JsonView metadata = pod["metadata"];
    const QString uid = metadata["uid"].string();
    return {uid,
            metadata["labels"].at(kaiQueueLabel).string(),
            {.id = uid,
             .job = {metadata["namespace"].string(), metadata["name"].string(), uid, u"Pod"_s},
             .requests = requestsOf(pod["spec"]),
             .since = metadata["creationTimestamp"].time(),
             .priority = std::clamp<qint64>(pod["spec"]["priority"].integer(), INT_MIN, INT_MAX),
             .priorityName = pod["spec"]["priorityClassName"].string(),
             .gpus = gpuRequestOf(pod).gpus}};
}

VolcanoRecord VolcanoRecord::decode(const JsonView &object)
{
    const JsonView spec = object["spec"];
    Queue queue{.kind = Queue::Volcano,
                .name = object["metadata"]["name"].string(),
                .parent = spec["parent"].string(),
                .isHeld = object["status"]["state"].utf8().starts_with("Clos")};
    const Amounts allocated = amountsOf(object["status"]["allocated"]);
    const Amounts most = amountsOf(spec["capability"]);
    // What it deserves is what it can count on, and it may use more up to its capability.
    const Amounts deserved = amountsOf(spec["deserved"]);
    for (const QString &resource : deserved.keys() + most.keys() + allocated.keys()) {
        QueueQuota &allowance = allowanceFor(queue, resource);
        allowance.used = allocated.value(resource);
        if (deserved.contains(resource) || most.contains(resource))
            allowance.limit = deserved.value(resource, most.value(resource));
        allowance.mayBorrow =
            deserved.contains(resource) && (!most.contains(resource) || most[resource] > deserved[resource]);
        allowance.borrowed = allowance.mayBorrow ? std::max<qint64>(allowance.used - deserved[resource], 0) : 0;
    }
    putAcceleratorsFirst(queue);
    return {object["metadata"]["uid"].string(), queue};
}

PodGroupRecord PodGroupRecord::decode(const JsonView &group)
{
    const std::string_view phase = group["status"]["phase"].utf8();
    WorkloadRecord owner;
    readJobOf(group, owner);
    Waiter &waiter = owner.waiter;
    waiter.id = waiter.job.id.isEmpty() ? group["metadata"]["uid"].string() : waiter.job.id;
    waiter.since = group["metadata"]["creationTimestamp"].time();
    waiter.priorityName = group["spec"]["priorityClassName"].string();
    waiter.requests = amountsOf(group["spec"]["minResources"]);
    waiter.gpus = gpusIn(waiter.requests);
    const QString queue = group["spec"]["queue"].string();
    return {group["metadata"]["uid"].string(), queue.isEmpty() ? u"default"_s : queue,
            phase == "Pending" || phase == "Inqueue", phase == "Running", waiter};
}

PriorityRecord PriorityRecord::decode(const JsonView &object)
{
    return {object["metadata"]["uid"].string(),
            {object["metadata"]["name"].string(), object["value"].integer(),
             object["kind"].utf8() == "WorkloadPriorityClass"}};
}

} // namespace gpuperch::k8s
