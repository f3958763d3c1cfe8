#include "models/domain/nodefit.h"

#include "base/text.h"

#include <QRegularExpression>

namespace gpuperch {

namespace {

bool holdsOn(const Node &node, const LabelRule &rule)
{
    const bool exists = rule.key.isEmpty() || node.labels.contains(rule.key);
    const QString value = rule.key.isEmpty() ? node.name : node.labels.value(rule.key);
    if (rule.test == u"In" || rule.test == u"NotIn")
        return (exists && rule.values.contains(value)) == (rule.test == u"In");
    if (rule.test == u"Exists" || rule.test == u"DoesNotExist")
        return exists == (rule.test == u"Exists");
    bool isNumber = false;
    const qint64 number = value.toLongLong(&isNumber);
    const qint64 bound = rule.values.value(0).toLongLong();
    return isNumber && (rule.test == u"Gt" ? number > bound : number < bound);
}

bool covers(const Toleration &toleration, const Taint &taint)
{
    return (toleration.effect.isEmpty() || toleration.effect == taint.effect)
           && (toleration.key.isEmpty() || toleration.key == taint.key)
           && (!toleration.needsEqualValue || toleration.value == taint.value);
}

// Sites rename the resource after the model, as in nvidia.com/a100. NVIDIA's network cards share the prefix.
bool isNamedAfterModel(QStringView name)
{
    static const QRegularExpression model(
        uR"(\Anvidia\.com/((g[abhpv]|[abhklptv])\d{1,4}[a-z]{0,2}([-_].*)?|(rtx|gtx|tesla|titan|quadro|geforce).*)\z)"_s,
        QRegularExpression::CaseInsensitiveOption);
    return name.startsWith(u"nvidia.com/") && !name.endsWith(u".shared") && name.contains(model);
}

} // namespace

bool isGpuResource(QStringView name)
{
    static constexpr std::array others{"gpu.intel.com/i915"_L1,
                                       "gpu.intel.com/xe"_L1,
                                       "habana.ai/gaudi"_L1,
                                       "google.com/tpu"_L1,
                                       "yarn.io/gpu"_L1,
                                       "aws.amazon.com/neuron"_L1,
                                       "aws.amazon.com/neurondevice"_L1};
    if (name.startsWith(draPrefix))
        return !name.contains(u"/mig");
    return name.endsWith(u".com/gpu")
           || std::ranges::any_of(others, [name](QLatin1StringView other) { return name == other; })
           || isNamedAfterModel(name);
}

bool isAcceleratorResource(QStringView name)
{
    return isGpuResource(name) || name.startsWith(u"nvidia.com/mig-") || name.startsWith(draPrefix)
           || (name.startsWith(u"nvidia.com/") && name.endsWith(u".shared")) || name == u"aws.amazon.com/neuroncore";
}

void addTo(Amounts &sum, const Amounts &more)
{
    for (const auto [resource, amount] : more.asKeyValueRange())
        sum[resource] += amount;
}

bool Taint::marksOutage() const
{
    return key.startsWith("node.kubernetes.io/"_L1);
}

QString Taint::text() const
{
    return (value.isEmpty() ? key : key + u'=' + value) + u':' + effect;
}

qint64 Node::freeOf(const QString &resource) const
{
    return std::max<qint64>(allocatable.value(resource) - (used ? used->value(resource) : 0), 0);
}

Fit fitOn(const Node &node, const PodNeeds &needs)
{
    const auto allHold = [&node](const QList<LabelRule> &rules) {
        return std::ranges::all_of(rules, std::bind_front(holdsOn, std::cref(node)));
    };
    Fit fit{.isSelected = allHold(needs.selector)
                          && (needs.alternatives.isEmpty() || std::ranges::any_of(needs.alternatives, allHold))};
    for (const Taint &taint : node.taints) {
        if (taint.effect != u"PreferNoSchedule"
            && std::ranges::none_of(needs.tolerations,
                                    [&taint](const Toleration &each) { return covers(each, taint); }))
            fit.taints.append(taint);
    }
    for (const auto [resource, amount] : needs.requests.asKeyValueRange()) {
        if (amount > node.allocatable.value(resource))
            fit.tooSmallFor.append(resource);
        if (amount > node.freeOf(resource))
            fit.lacks.append(resource);
    }
    return fit;
}

} // namespace gpuperch
