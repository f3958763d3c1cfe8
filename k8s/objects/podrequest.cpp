#include "k8s/objects/podrequest.h"

#include "base/quantity.h"
#include "base/text.h"
#include "k8s/api/sharedtext.h"
#include "k8s/objects/labels.h"

namespace gpuperch::k8s {

namespace {

void raiseTo(Amounts &peak, const Amounts &other)
{
    for (const auto [resource, amount] : other.asKeyValueRange())
        peak[resource] = std::max(peak[resource], amount);
}

/// Every row needs its pods' devices, and few need their CPU and memory, which take most of the time to read.
enum class Resources { All, Devices };

/// Sets the amounts that `quantities` has, over any that were there.
void readAmounts(const JsonView &quantities, Resources wanted, Amounts &amounts)
{
    for (const auto &[name, amount] : quantities.fields()) {
        if (wanted == Resources::Devices && name.find('/') == std::string_view::npos)
            continue;
        // Custom resources keep a number as it was written. The bound keeps sums from overflowing.
        const QString text = amount.utf8().empty() ? QString::number(amount.integer()) : amount.sharedString();
        amounts[sharedText(name)] =
            std::clamp<qint64>(Quantity::parse(text).value_or(Quantity()).thousandths, 0, qint64{1} << 56);
    }
}

// A template may give only limits, which then stand for the requests.
Amounts requestedBy(const JsonView &container, Resources wanted)
{
    Amounts amounts;
    readAmounts(container["resources"]["limits"], wanted, amounts);
    readAmounts(container["resources"]["requests"], wanted, amounts);
    return amounts;
}

Amounts requestedByPod(const JsonView &podSpec, Resources wanted)
{
    Amounts staying;
    Amounts peakOfInit;
    for (const JsonView &container : podSpec["initContainers"].items()) {
        Amounts running = requestedBy(container, wanted);
        addTo(running, staying);
        if (container["restartPolicy"].utf8() == "Always")
            staying = running;
        raiseTo(peakOfInit, running);
    }
    for (const JsonView &container : podSpec["containers"].items())
        addTo(staying, requestedBy(container, wanted));
    raiseTo(staying, peakOfInit);
    readAmounts(podSpec["resources"]["requests"], wanted, staying);
    Amounts overhead;
    readAmounts(podSpec["overhead"], wanted, overhead);
    addTo(staying, overhead);
    return staying;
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

double sharedAmountOf(const JsonView &pod, std::string_view key)
{
    const JsonView annotations = pod["metadata"]["annotations"];
    const double amount = annotations[key].string().toDouble();
    return std::isfinite(amount) && amount > 0
               ? amount * std::max(annotations["gpu-fraction-num-devices"].string().toInt(), 1)
               : 0;
}

} // namespace

Amounts amountsOf(const JsonView &quantities)
{
    Amounts amounts;
    readAmounts(quantities, Resources::All, amounts);
    return amounts;
}

Amounts requestsOf(const JsonView &podSpec)
{
    return requestedByPod(podSpec, Resources::All);
}

double gpusIn(const Amounts &amounts)
{
    return gpuRequestIn(amounts).gpus;
}

double gpusOf(const JsonView &podSpec)
{
    return gpusIn(requestsOf(podSpec));
}

void GpuRequest::addTo(Job &row, double podCount) const
{
    row.gpus += gpus * podCount;
    for (const auto [resource, amount] : parts.asKeyValueRange()) {
        if (podCount > 0)
            row.gpuParts[resource] += amount * podCount;
    }
}

GpuRequest gpuRequestIn(const Amounts &amounts)
{
    GpuRequest request;
    for (const auto [resource, amount] : amounts.asKeyValueRange()) {
        if (isGpuResource(resource))
            request.gpus += Quantity{amount}.toDouble();
        else if (amount > 0 && isAcceleratorResource(resource))
            request.parts.insert(resource, Quantity{amount}.toDouble());
    }
    return request;
}

GpuRequest gpuRequestOf(const JsonView &pod)
{
    const Amounts amounts = requestedByPod(pod["spec"], Resources::Devices);
    GpuRequest request = gpuRequestIn(amounts);
    request.gpus += gpuFractionOf(pod);
    if (const JsonView named = pod["metadata"]["annotations"].at(annotation::gpuResource);
        named.exists() && !isAcceleratorResource(named.string()))
        request.gpus += Quantity{amounts.value(named.string())}.toDouble();
    if (const double memory = sharedAmountOf(pod, "gpu-memory"); memory > 0)
        request.parts.insert(gpuMemoryPart, memory);
    return request;
}

double gpuFractionOf(const JsonView &pod)
{
    return sharedAmountOf(pod, "gpu-fraction");
}

bool mayUseGpus(const JsonView &pod)
{
    return !gpuRequestOf(pod).isEmpty() || !pod["spec"]["resourceClaims"].items().empty();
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

QList<AntiAffinity> antiAffinitiesOf(const JsonView &pod)
{
    const auto rulesOf = [](const JsonView &selector) {
        QList<LabelRule> rules = selector["matchExpressions"].items().empty() ? QList<LabelRule>() : rulesIn(selector);
        for (const auto &[key, value] : selector["matchLabels"].fields())
            rules.append({QString::fromUtf8(QByteArrayView(key)), u"In"_s, {value.string()}});
        return rules;
    };
    QList<AntiAffinity> terms;
    for (const JsonView &given :
         pod["spec"]["affinity"]["podAntiAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"].items()) {
        // An empty selector selects every pod, and a missing one none.
        if (!given["labelSelector"].exists())
            continue;
        AntiAffinity &term =
            terms.emplace_back(AntiAffinity{given["topologyKey"].string(), rulesOf(given["labelSelector"])});
        for (const JsonView &name : given["namespaces"].items())
            term.namespaces.append(name.string());
        if (given["namespaceSelector"].exists())
            term.namespaceSelector = rulesOf(given["namespaceSelector"]);
        else if (term.namespaces.isEmpty())
            term.namespaces.append(pod["metadata"]["namespace"].string());
    }
    return terms;
}

} // namespace gpuperch::k8s
