#include "k8s/manifests/failurepolicy.h"

#include "base/text.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "models/domain/names.h"
#include "models/rules/input/boardcommand.h"

namespace gpuperch::k8s {
namespace {

constexpr int serverCompletions = 1'000'000;
constexpr int serverRetries = 3;
constexpr int evictionsPerPod = 3;
constexpr int maxIndexedPods = 100'000;

Json disruptionRule(const QString &action)
{
    const Json disruption{{"type", u"DisruptionTarget"_s}, {"status", u"True"_s}};
    return {{u"action"_s, action}, {u"onPodConditions"_s, JsonArray{disruption}}};
}

// FailJob would also match a pod that is being suspended, and so end a job that Kueue or its user only paused.
Json anyFailureRule()
{
    return {{u"action"_s, u"FailIndex"_s},
            {u"onExitCodes"_s, Json{{"operator", u"NotIn"_s}, {"values", JsonArray{0}}}}};
}

Json policyWith(int backoffLimit, const JsonArray &rules)
{
    return {{u"backoffLimit"_s, backoffLimit}, {u"podFailurePolicy"_s, Json{{"rules", rules}}}};
}

// Something to connect to comes back after an eviction, or after being stopped by a signal.
Json interactivePolicy(int retries, const QString &container)
{
    return policyWith(retries, {disruptionRule(u"Ignore"_s), exitRule(u"Ignore"_s, container, {137, 143})});
}

} // namespace

Json failurePolicyOf(const JobSpec &spec)
{
    const int retries = spec.retries.toInt();
    if (spec.type == JobType::Training)
        return policyWith(retries, {disruptionRule(u"Count"_s)});
    if (!spec.isBoardItself() && !BoardCommand::recognise(spec.words))
        return interactivePolicy(retries, u"main"_s);
    Json policy = serverPolicy(u"main"_s);
    if (!spec.retries.isEmpty())
        policy["backoffLimit"] = retries;
    return policy;
}

Json serverPolicy(const QString &container)
{
    Json policy = interactivePolicy(serverRetries, container);
    // TensorBoard exits with 0 when its pod is stopped. That would end an ordinary Job; here the next pod follows.
    policy["completions"] = serverCompletions;
    return policy;
}

// A pod that fills its node's disk or memory gets the same condition as one that is drained or preempted, and a rule
// cannot tell them apart. Were evictions ignored, such a job would start again for ever.
void tolerateEvictions(Json &job)
{
    const Json spec = objectAt(job, "spec");
    const int pods = asInt(valueAt(spec, "completions"), 1);
    // The rule needs an Indexed Job, whose pods are counted and have their index in their host names.
    const bool isWorkQueue = !hasMember(spec, "completions") && asInt(valueAt(spec, "parallelism"), 1) != 1;
    if (valueAt(spec, "backoffLimit") != 0 || isWorkQueue || pods < 1 || pods > maxIndexedPods
        || !isLabelName(nameIn(job) + u'-' + QString::number(pods - 1)))
        return;
    mergeAt(job, "spec", policyWith(evictionsPerPod * pods, {disruptionRule(u"Count"_s), anyFailureRule()}));
    mergeAt(job, "spec",
            {{"completionMode", u"Indexed"_s},
             {"completions", pods},
             {"backoffLimitPerIndex", evictionsPerPod},
             {"maxFailedIndexes", 0}});
}

void untolerateEvictions(Json &job)
{
    if (objectsAt(job, "spec.podFailurePolicy.rules") != QList{disruptionRule(u"Count"_s), anyFailureRule()})
        return;
    mergeAt(job, "spec", policyWith(0, {disruptionRule(u"Count"_s)}));
    for (const char *path : {"spec.backoffLimitPerIndex", "spec.maxFailedIndexes"})
        removeAt(job, path);
    if (!labelOf(job, label::role).isEmpty())
        return;
    removeAt(job, "spec.completionMode");
    if (valueAt(job, "spec.completions") == 1 && asInt(valueAt(job, "spec.parallelism"), 1) == 1)
        removeAt(job, "spec.completions");
}

Json exitRule(const QString &action, const QString &container, const JsonArray &statuses)
{
    return {{u"action"_s, action},
            {u"onExitCodes"_s, Json{{"containerName", container}, {"operator", u"In"_s}, {"values", statuses}}}};
}

} // namespace gpuperch::k8s
