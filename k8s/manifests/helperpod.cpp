#include "k8s/manifests/helperpod.h"

#include "base/quantity.h"
#include "k8s/manifests/facts.h"
#include "k8s/manifests/jobmanifest.h"

namespace gpuperch::k8s {

namespace {

std::optional<qint64> thousandthsAt(const Json &object, const char *path, const char *resource)
{
    const std::optional<Quantity> amount = Quantity::parse(scalarText(memberOf(objectAt(object, path), resource)));
    return amount ? std::optional(amount->thousandths) : std::nullopt;
}

void fitAmounts(Json &container, const char *resource, const Json &range)
{
    const std::optional<qint64> request = thousandthsAt(container, "resources.requests", resource);
    const std::optional<qint64> limit = thousandthsAt(container, "resources.limits", resource);
    if (!request || !limit)
        return;
    const qint64 least = thousandthsAt(range, "min", resource).value_or(0);
    const qint64 newLimit = std::max(std::min(*limit, thousandthsAt(range, "max", resource).value_or(*limit)), least);
    qint64 newRequest = std::max(*request, least);
    if (const qint64 ratio = thousandthsAt(range, "maxLimitRequestRatio", resource).value_or(0); ratio > 0)
        newRequest =
            std::max(newRequest,
                     static_cast<qint64>(std::ceil(static_cast<double>(newLimit) * 1000 / static_cast<double>(ratio))));
    const auto set = [&](const char *path, qint64 old, qint64 amount) {
        if (amount != old)
            mergeAt(container, path,
                    {{resource, std::string_view(resource) == "cpu" ? QString::number(amount) + u'm'
                                                                    : QString::number((amount + 999) / 1000)}});
    };
    set("resources.requests", *request, std::min(newRequest, newLimit));
    set("resources.limits", *limit, newLimit);
}

} // namespace

void fitToLimitRanges(Json &container, const ClusterFacts &facts)
{
    for (const Json &range : kubeFactsOf(facts).limits) {
        for (const char *resource : {"cpu", "memory"}) {
            if (valueAt(range, "type") == "Container" || valueAt(range, "type") == "Pod")
                fitAmounts(container, resource, range);
        }
    }
}

void adaptHelperPod(Json &pod, const ClusterFacts &facts, const QList<Json> &lenders)
{
    Json &spec = pod["spec"];
    spec["enableServiceLinks"] = false;
    for (Json &container : spec["containers"]) {
        fitToLimitRanges(container, facts);
        const auto setting = [&](const char *path) {
            return valueAt(container, path).is_null() ? valueAt(spec, path) : valueAt(container, path);
        };
        // The job's image names its user, but ours would start as root.
        if (setting("securityContext.runAsNonRoot") == true && setting("securityContext.runAsUser").is_null()
            && !facts.assignsUserIds)
            setAt(container, "securityContext.runAsUser", fallbackUser);
    }
    // Without these, GKE adds no sidecar to mount a bucket.
    for (const Json &lender : lenders) {
        const Json &annotations = objectAt(lender, "metadata.annotations");
        for (const QString &key : keysOf(annotations)) {
            if (key.startsWith("gke-gcsfuse/"_L1))
                mergeAt(pod, "metadata.annotations", {{key, memberOf(annotations, key)}});
        }
    }
}

} // namespace gpuperch::k8s
