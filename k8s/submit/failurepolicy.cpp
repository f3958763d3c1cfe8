#include "k8s/submit/failurepolicy.h"

#include "k8s/api/objects.h"
#include "k8s/labels.h"
#include "models/boards/boardcommand.h"
#include "models/submit/inputrules.h"
#include "models/text.h"

namespace gpuperch::k8s {
namespace {

constexpr int serverCompletions = 1'000'000;
constexpr int serverRetries = 3;
constexpr int evictionsPerPod = 3;
constexpr int maxIndexedPods = 100'000;

QJsonObject disruptionRule(const QString &action)
{
    const QJsonObject disruption{{u"type"_s, u"DisruptionTarget"_s}, {u"status"_s, u"True"_s}};
    return {{u"action"_s, action}, {u"onPodConditions"_s, QJsonArray{disruption}}};
}

// FailJob would also match a pod that is being suspended, and so end a job that Kueue or its user only paused.
QJsonObject anyFailureRule()
{
    return {{u"action"_s, u"FailIndex"_s},
            {u"onExitCodes"_s, QJsonObject{{u"operator"_s, u"NotIn"_s}, {u"values"_s, QJsonArray{0}}}}};
}

QJsonObject policyWith(int backoffLimit, const QJsonArray &rules)
{
    return {{u"backoffLimit"_s, backoffLimit}, {u"podFailurePolicy"_s, QJsonObject{{u"rules"_s, rules}}}};
}

// Something to connect to comes back after an eviction, or after being stopped by a signal.
QJsonObject interactivePolicy(int retries, const QString &container)
{
    return policyWith(retries, {disruptionRule(u"Ignore"_s), exitRule(u"Ignore"_s, container, {137, 143})});
}

} // namespace

QJsonObject failurePolicyOf(const JobSpec &spec)
{
    const int retries = spec.retries.toInt();
    if (spec.type == JobType::Training)
        return policyWith(retries, {disruptionRule(u"Count"_s)});
    if (!spec.isBoardItself() && !BoardCommand::recognise(spec.words))
        return interactivePolicy(retries, u"main"_s);
    QJsonObject policy = serverPolicy(u"main"_s);
    if (!spec.retries.isEmpty())
        policy["backoffLimit"_L1] = retries;
    return policy;
}

QJsonObject serverPolicy(const QString &container)
{
    QJsonObject policy = interactivePolicy(serverRetries, container);
    // TensorBoard exits with 0 when its pod is stopped. That would end an ordinary Job; here the next pod follows.
    policy["completions"_L1] = serverCompletions;
    return policy;
}

// A pod that fills its node's disk or memory gets the same condition as one that is drained or preempted, and a rule
// cannot tell them apart. Were evictions ignored, such a job would start again for ever.
void tolerateEvictions(QJsonObject &job)
{
    const QJsonObject spec = objectAt(job, "spec");
    const int pods = spec["completions"_L1].toInt(1);
    // The rule needs an Indexed Job, whose pods are counted and have their index in their host names.
    const bool isWorkQueue = !spec.contains("completions"_L1) && spec["parallelism"_L1].toInt(1) != 1;
    if (spec["backoffLimit"_L1] != 0 || isWorkQueue || pods < 1 || pods > maxIndexedPods
        || !isLabelName(nameIn(job) + u'-' + QString::number(pods - 1)))
        return;
    mergeAt(job, "spec", policyWith(evictionsPerPod * pods, {disruptionRule(u"Count"_s), anyFailureRule()}));
    mergeAt(job, "spec",
            {{u"completionMode"_s, u"Indexed"_s},
             {u"completions"_s, pods},
             {u"backoffLimitPerIndex"_s, evictionsPerPod},
             {u"maxFailedIndexes"_s, 0}});
}

void untolerateEvictions(QJsonObject &job)
{
    if (objectsAt(job, "spec.podFailurePolicy.rules") != QList{disruptionRule(u"Count"_s), anyFailureRule()})
        return;
    mergeAt(job, "spec", policyWith(0, {disruptionRule(u"Count"_s)}));
    for (const char *path : {"spec.backoffLimitPerIndex", "spec.maxFailedIndexes"})
        setAt(job, path, QJsonValue::Undefined);
    if (!labelOf(job, label::role).isEmpty())
        return;
    setAt(job, "spec.completionMode", QJsonValue::Undefined);
    if (valueAt(job, "spec.completions") == 1 && valueAt(job, "spec.parallelism").toInt(1) == 1)
        setAt(job, "spec.completions", QJsonValue::Undefined);
}

QJsonObject exitRule(const QString &action, const QString &container, const QJsonArray &statuses)
{
    return {{u"action"_s, action},
            {u"onExitCodes"_s,
             QJsonObject{{u"containerName"_s, container}, {u"operator"_s, u"In"_s}, {u"values"_s, statuses}}}};
}

} // namespace gpuperch::k8s
