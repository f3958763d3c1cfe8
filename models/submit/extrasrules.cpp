#include "models/submit/extrasrules.h"

#include "models/duration.h"
#include "models/quantity.h"
#include "models/submit/inputrules.h"
#include "models/submit/optionlist.h"
#include "models/text.h"

#include <QRegularExpression>

namespace gpuperch {

namespace {

constexpr Quantity leastGpuMemory{100'000'000'000};

bool matches(const QString &pattern, const QString &text)
{
    return QRegularExpression(QRegularExpression::anchoredPattern(pattern)).match(text).hasMatch();
}

bool isLabelValue(const QString &text)
{
    return matches(uR"(([A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?)?)"_s, text);
}

bool isKey(const QString &text)
{
    const QString name = text.section(u'/', -1);
    return !name.isEmpty() && isLabelValue(name) && (name == text || isObjectName(text.section(u'/', 0, -2)));
}

// The Job controller and gpuperch find pods by these.
bool isOwnKey(const QString &key)
{
    return matches(uR"(job-name|controller-uid|(gpuperch|batch\.kubernetes\.io)/.*)"_s, key);
}

bool isAnnotation(const QString &text)
{
    const QString key = text.section(u'=', 0, 0);
    return text.contains(u'=') && isKey(key) && !isOwnKey(key);
}

bool isLabel(const QString &text)
{
    return isAnnotation(text) && isLabelValue(text.section(u'=', 1));
}

bool isResource(const QString &text)
{
    return isKey(text.section(u'=', 0, 0)) && Quantity::parse(text.section(u'=', 1)) > Quantity();
}

struct Rule
{
    QLatin1StringView flag;
    QStringList values;
    std::function<bool(const QString &)> accepts;
    QString example;
};

QList<Rule> rulesFor(const Extras &extras)
{
    const auto like = [](const QString &pattern) { return std::bind_front(matches, pattern); };
    const auto isPositive = [](const QString &text) { return text.toInt() > 0; };
    const auto isDuration = [](const QString &text) { return parseDuration(text).has_value(); };
    const auto isGpuMemory = [](const QString &text) { return Quantity::parse(text) >= leastGpuMemory; };
    return {
        {"--gpu-memory"_L1, {extras.gpuMemory}, isGpuMemory, Tr::tr("4G, and at least 100M")},
        {"--mig-profile"_L1, {extras.migProfile}, like(uR"(\d+g\.\d+gb)"_s), u"1g.5gb"_s},
        {"--extended-resource"_L1, extras.resources, isResource, u"amd.com/gpu=1"_s},
        {"--label"_L1, extras.labels, isLabel,
         Tr::tr("team=vision, with a key that is not gpuperch's or the Job's own")},
        {"--annotation"_L1, extras.annotations, isAnnotation, u"note=first-try"_s},
        {"--gpu-resource"_L1,
         {extras.gpuResource},
         [](const QString &text) { return isKey(text) && text.contains(u'/'); },
         u"amd.com/gpu"_s},
        {"--node-selector"_L1, extras.nodeSelector, isLabel, u"nvidia.com/gpu.product=NVIDIA-L4"_s},
        {"--priority"_L1, {extras.priority}, isObjectName, u"high"_s},
        {"--queue"_L1, {extras.queue}, isLabelValue, u"team-a"_s},
        {"--node-type"_L1, {extras.nodeType}, isLabelValue, u"a100"_s},
        {"--node-pools"_L1, {extras.nodePools}, like(uR"([\w.-]+([ ,]+[\w.-]+)*)"_s), u"'pool-a pool-b'"_s},
        {"--preferred-pod-topology-key"_L1, {extras.preferredTopologyKey}, isKey, u"topology.kubernetes.io/zone"_s},
        {"--required-pod-topology-key"_L1, {extras.requiredTopologyKey}, isKey, u"topology.kubernetes.io/zone"_s},
        {"--completions"_L1, {extras.completions}, isPositive, u"4"_s},
        {"--parallelism"_L1, {extras.parallelism}, isPositive, u"2"_s},
        {"--ttl-after-finish"_L1, {extras.timeToLive}, isDuration, u"3h"_s},
        {"--add-capability"_L1, extras.capabilities, like(u"[A-Za-z_]+"_s), u"SYS_PTRACE"_s},
        {"--supplemental-groups"_L1, {extras.supplementalGroups}, like(uR"(\d{1,9}(,\d{1,9})*)"_s), u"100,200"_s},
    };
}

} // namespace

Problems checkExtras(const JobSpec &spec)
{
    const Extras &extras = spec.extras;
    Problems problems;
    const auto add = [&problems](QLatin1StringView flag, const QString &message) {
        problems.append({Field::Extras, flag + ": "_L1 + message});
    };
    if (extras == Extras())
        return problems;

    for (const Rule &rule : rulesFor(extras)) {
        for (const QString &value : rule.values) {
            if (!value.isEmpty() && !rule.accepts(value))
                add(rule.flag, Tr::tr("“%1” is not possible. Write it like %2.").arg(oneLine(value, 80), rule.example));
        }
    }
    for (const QString &text : extras.tolerations) {
        if (const Result<Toleration> toleration = parseToleration(text); !toleration)
            add("--toleration"_L1, toleration.error().message);
    }

    const bool asksForGpus = spec.gpuCount() > 0 || spec.gpuFraction() > 0;
    if (int{asksForGpus} + int{!extras.gpuMemory.isEmpty()} + int{!extras.migProfile.isEmpty()} > 1)
        add("--gpu, --gpu-memory, --mig-profile"_L1, Tr::tr("Give only one of them."));
    for (const auto &[name, isGiven] :
         {std::pair{"nvidia.com/gpu="_L1, asksForGpus}, {"cpu="_L1, true}, {"memory="_L1, true}}) {
        const auto isIt = [prefix = name](const QString &resource) { return resource.startsWith(prefix); };
        if (isGiven && std::ranges::any_of(extras.resources, isIt))
            add("--extended-resource"_L1, Tr::tr("%1 has a flag of its own. Use only that.").arg(name.chopped(1)));
    }
    if (extras.allowsEscalation && extras.preventsEscalation)
        add("--allow-privilege-escalation"_L1, Tr::tr("It contradicts --prevent-privilege-escalation. Keep one."));
    if (extras.isPreemptible && spec.type != JobType::Interactive)
        add("--preemptible"_L1, Tr::tr("It needs --interactive; training can always be preempted."));
    return problems;
}

} // namespace gpuperch
