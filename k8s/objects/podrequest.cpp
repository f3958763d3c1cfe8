#include "k8s/objects/podrequest.h"

#include "base/quantity.h"
#include "base/text.h"

namespace gpuperch::k8s {

namespace {

void raiseTo(Amounts &peak, const Amounts &other)
{
    for (const auto [resource, amount] : other.asKeyValueRange())
        peak[resource] = std::max(peak[resource], amount);
}

// A template may give only limits, which then stand for the requests.
Amounts requestedBy(const JsonView &container)
{
    Amounts amounts = amountsOf(container["resources"]["limits"]);
    amounts.insert(amountsOf(container["resources"]["requests"]));
    return amounts;
}

QList<LabelRule> rulesIn(const JsonView &term)
{
    QList<LabelRule> rules;
    for (const JsonView &rule : term["matchExpressions"].items())
        rules.append({rule["key"].string(), rule["operator"].string(), rule["values"].strings()});
    for (const JsonView &rule : term["matchFields"].items())
        rules.append({{}, rule["operator"].string(), rule["values"].strings()});
    // An empty term matches no node.
    return rules.isEmpty() ? QList<LabelRule>{{.test = u"In"_s}} : rules;
}

} // namespace

Amounts amountsOf(const JsonView &quantities)
{
    Amounts amounts;
    for (const auto &[name, amount] : quantities.fields()) {
        // Custom resources keep a number as it was written. The bound keeps sums from overflowing.
        const QString text = amount.utf8().empty() ? QString::number(amount.integer()) : amount.string();
        amounts[QString::fromUtf8(QByteArrayView(name))] =
            std::clamp<qint64>(Quantity::parse(text).value_or(Quantity()).thousandths, 0, qint64{1} << 56);
    }
    return amounts;
}

Amounts requestsOf(const JsonView &podSpec)
{
    Amounts staying;
    Amounts peakOfInit;
    for (const JsonView &container : podSpec["initContainers"].items()) {
        Amounts running = requestedBy(container);
        addTo(running, staying);
        if (container["restartPolicy"].utf8() == "Always")
            staying = running;
        raiseTo(peakOfInit, running);
    }
    for (const JsonView &container : podSpec["containers"].items())
        addTo(staying, requestedBy(container));
    raiseTo(staying, peakOfInit);
    staying.insert(amountsOf(podSpec["resources"]["requests"]));
    addTo(staying, amountsOf(podSpec["overhead"]));
    return staying;
}

double gpusIn(const Amounts &amounts)
{
    double gpus = 0;
    for (const auto [resource, amount] : amounts.asKeyValueRange())
        gpus += isGpuResource(resource) ? Quantity{amount}.toDouble() : 0;
    return gpus;
}

double gpusOf(const JsonView &podSpec)
{
    return gpusIn(requestsOf(podSpec));
}

PodNeeds needsOf(const JsonView &podSpec)
{
    PodNeeds needs{requestsOf(podSpec)};
    needs.requests[u"pods"_s] = 1000;
    for (const auto &[key, value] : podSpec["nodeSelector"].fields())
        needs.selector.append({QString::fromUtf8(QByteArrayView(key)), u"In"_s, {value.string()}});
    const JsonView required = podSpec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
    std::ranges::transform(required["nodeSelectorTerms"].items(), std::back_inserter(needs.alternatives), rulesIn);
    for (const JsonView &given : podSpec["tolerations"].items()) {
        Toleration &toleration = needs.tolerations.emplace_back();
        toleration.key = given["key"].string();
        toleration.value = given["value"].string();
        toleration.effect = given["effect"].string();
        toleration.needsEqualValue = given["operator"].utf8() != "Exists";
    }
    return needs;
}

} // namespace gpuperch::k8s
