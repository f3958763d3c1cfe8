#include "k8s/queues/quotapatch.h"

#include "base/quantity.h"

#include <cmath>

namespace gpuperch::k8s {

namespace {

struct SpecChange
{
    std::optional<qint64> before;
    Json spec;
};

std::optional<qint64> wholeGpusIn(const Json &value)
{
    const std::optional<Quantity> amount = Quantity::parse(scalarText(value));
    return amount && amount->thousandths >= 0 ? std::optional(amount->thousandths / 1000) : std::nullopt;
}

// Kubernetes enforces only the key with "requests.". The others are kept in step, so that nobody is misled by them.
SpecChange resourceQuotaChange(const Json &quota, const GpuLimit &limit, qint64 gpus)
{
    const Json &hard = objectAt(quota, "spec.hard");
    const QString enforced = "requests."_L1 + limit.resource;
    Json changed = Json::object();
    for (const QString &key : {enforced, limit.resource, QString("limits."_L1 + limit.resource)}) {
        if (key == enforced || hasMember(hard, key))
            setMember(changed, key, QString::number(gpus));
    }
    return {wholeGpusIn(memberOf(hard, enforced)), Json{{"hard", changed}}};
}

// A merge patch replaces a list whole.
SpecChange clusterQueueChange(const Json &queue, const GpuLimit &limit, qint64 gpus)
{
    SpecChange change;
    QList<Json> groups = objectsAt(queue, "spec.resourceGroups");
    for (Json &group : groups) {
        QList<Json> flavors = objectsAt(group, "flavors");
        for (Json &flavor : flavors) {
            QList<Json> quotas = objectsAt(flavor, "resources");
            for (Json &quota : quotas) {
                if (textAt(flavor, "name") != limit.flavor || textAt(quota, "name") != limit.resource)
                    continue;
                change.before = wholeGpusIn(valueAt(quota, "nominalQuota"));
                quota["nominalQuota"] = QString::number(gpus);
                // Kueue refuses a queue that would lend more than it has.
                if (wholeGpusIn(valueAt(quota, "lendingLimit")) > gpus)
                    quota["lendingLimit"] = QString::number(gpus);
            }
            flavor["resources"] = JsonArray(quotas.begin(), quotas.end());
        }
        group["flavors"] = JsonArray(flavors.begin(), flavors.end());
    }
    change.spec = Json{{"resourceGroups", JsonArray(groups.begin(), groups.end())}};
    return change;
}

// A KAI queue is promised its quota, and may borrow up to its limit. A negative number means no bound.
SpecChange kaiQueueChange(const Json &queue, qint64 gpus)
{
    const double quota = asDouble(valueAt(queue, "spec.resources.gpu.quota"));
    const double ceiling = asDouble(valueAt(queue, "spec.resources.gpu.limit"));
    const double before = quota < 0 ? ceiling : quota;
    // A fraction is read as no limit everywhere else too.
    SpecChange change{before < 0 || before != std::floor(before) ? std::nullopt
                                                                 : std::optional(static_cast<qint64>(before)),
                      Json::object()};
    if (quota >= 0 || ceiling < 0)
        setAt(change.spec, "resources.gpu.quota", gpus);
    if (quota < 0 || (ceiling >= 0 && (ceiling <= quota || ceiling < static_cast<double>(gpus))))
        setAt(change.spec, "resources.gpu.limit", gpus);
    return change;
}

} // namespace

Result<Json> quotaPatch(const Json &object, const GpuLimit &limit, qint64 gpus)
{
    const auto [before, spec] = limit.kind == Queue::Quota ? resourceQuotaChange(object, limit, gpus)
                                : limit.kind == Queue::Kai ? kaiQueueChange(object, gpus)
                                                           : clusterQueueChange(object, limit, gpus);
    if (before != limit.gpus && before != gpus) {
        const QString now = before ? gpuCountText(static_cast<double>(*before)) : Tr::tr("no limit");
        return failure(
            {Error::Taken,
             Tr::tr("Your change was not made, because somebody else has just changed %1 to %2. Look at it again "
                    "before you change it.")
                 .arg(limit.title(), now)});
    }
    Json patch{{"spec", spec}};
    setAt(patch, "metadata.resourceVersion", textAt(object, "metadata.resourceVersion"));
    return patch;
}

} // namespace gpuperch::k8s
