#include "k8s/api/protobufschema.h"

#include <algorithm>
#include <array>

namespace gpuperch::k8s {

namespace {

using enum ProtobufField::Type;
using enum ProtobufField::Count;

// The numbers are those of generated.proto in k8s.io/api, which never change. A field that is not here is missing
// from the objects that a record with `readsCompactLists` is decoded from.

constexpr auto ownerReferenceFields = std::to_array<ProtobufField>({
    {1, "kind"},
    {3, "name"},
    {4, "uid"},
    {5, "apiVersion"},
    {6, "controller", Boolean},
});
constexpr auto objectMetaFields = std::to_array<ProtobufField>({
    {1, "name"},
    {3, "namespace"},
    {5, "uid"},
    {6, "resourceVersion"},
    {7, "generation", Integer},
    {8, "creationTimestamp", Time},
    {9, "deletionTimestamp", Time},
    {11, "labels", Text, Map},
    {12, "annotations", Text, Map},
    {13, "ownerReferences", Message, List, ownerReferenceFields},
});
constexpr auto conditionFields = std::to_array<ProtobufField>({
    {1, "type"},
    {2, "status"},
    {4, "lastTransitionTime", Time},
    {5, "reason"},
    {6, "message"},
});
constexpr auto namedFields = std::to_array<ProtobufField>({{1, "name"}});

constexpr auto resourcesFields =
    std::to_array<ProtobufField>({{1, "limits", Amount, Map}, {2, "requests", Amount, Map}});
constexpr auto containerPortFields = std::to_array<ProtobufField>({{3, "containerPort", Integer}});
constexpr auto variableFields = std::to_array<ProtobufField>({{1, "name"}, {2, "value"}});
constexpr auto containerFields = std::to_array<ProtobufField>({
    {1, "name"},
    {2, "image"},
    {3, "command", Text, List},
    {4, "args", Text, List},
    {5, "workingDir"},
    {6, "ports", Message, List, containerPortFields},
    {7, "env", Message, List, variableFields},
    {8, "resources", Message, One, resourcesFields},
    {24, "restartPolicy"},
});
constexpr auto claimSourceFields = std::to_array<ProtobufField>({{1, "claimName"}});
constexpr auto volumeSourceFields = std::to_array<ProtobufField>({
    {10, "persistentVolumeClaim", Message, One, claimSourceFields},
});
constexpr auto volumeFields = std::to_array<ProtobufField>({{2, "", Inline, One, volumeSourceFields}});
constexpr auto nodeRuleFields = std::to_array<ProtobufField>({{1, "key"}, {2, "operator"}, {3, "values", Text, List}});
constexpr auto nodeTermFields = std::to_array<ProtobufField>({
    {1, "matchExpressions", Message, List, nodeRuleFields},
    {2, "matchFields", Message, List, nodeRuleFields},
});
constexpr auto nodeSelectorFields =
    std::to_array<ProtobufField>({{1, "nodeSelectorTerms", Message, List, nodeTermFields}});
constexpr auto nodeAffinityFields = std::to_array<ProtobufField>({
    {1, "requiredDuringSchedulingIgnoredDuringExecution", Message, One, nodeSelectorFields},
});
constexpr auto labelSelectorFields = std::to_array<ProtobufField>({
    {1, "matchLabels", Text, Map},
    {2, "matchExpressions", Message, List, nodeRuleFields},
});
constexpr auto podTermFields = std::to_array<ProtobufField>({
    {1, "labelSelector", Message, One, labelSelectorFields},
    {2, "namespaces", Text, List},
    {3, "topologyKey"},
    {4, "namespaceSelector", Message, One, labelSelectorFields},
});
constexpr auto podAntiAffinityFields = std::to_array<ProtobufField>({
    {1, "requiredDuringSchedulingIgnoredDuringExecution", Message, List, podTermFields},
});
constexpr auto affinityFields = std::to_array<ProtobufField>({
    {1, "nodeAffinity", Message, One, nodeAffinityFields},
    {3, "podAntiAffinity", Message, One, podAntiAffinityFields},
});
constexpr auto tolerationFields =
    std::to_array<ProtobufField>({{1, "key"}, {2, "operator"}, {3, "value"}, {4, "effect"}});
constexpr auto deviceClaimFields =
    std::to_array<ProtobufField>({{3, "resourceClaimName"}, {4, "resourceClaimTemplateName"}});
constexpr auto podSpecFields = std::to_array<ProtobufField>({
    {1, "volumes", Message, List, volumeFields},
    {2, "containers", Message, List, containerFields},
    {3, "restartPolicy"},
    {5, "activeDeadlineSeconds", Integer},
    {7, "nodeSelector", Text, Map},
    {10, "nodeName"},
    {18, "affinity", Message, One, affinityFields},
    {20, "initContainers", Message, List, containerFields},
    {22, "tolerations", Message, List, tolerationFields},
    {25, "priority", Integer},
    {32, "overhead", Amount, Map},
    {38, "schedulingGates", Message, List, namedFields},
    {39, "resourceClaims", Message, List, deviceClaimFields},
    {40, "resources", Message, One, resourcesFields},
});

constexpr auto waitingFields = std::to_array<ProtobufField>({{1, "reason"}, {2, "message"}});
constexpr auto runningFields = std::to_array<ProtobufField>({{1, "startedAt", Time}});
constexpr auto terminatedFields = std::to_array<ProtobufField>({
    {1, "exitCode", Integer},
    {3, "reason"},
    {4, "message"},
    {6, "finishedAt", Time},
});
constexpr auto containerStateFields = std::to_array<ProtobufField>({
    {1, "waiting", Message, One, waitingFields},
    {2, "running", Message, One, runningFields},
    {3, "terminated", Message, One, terminatedFields},
});
constexpr auto containerStatusFields = std::to_array<ProtobufField>({
    {1, "name"},
    {2, "state", Message, One, containerStateFields},
    {3, "lastState", Message, One, containerStateFields},
    {5, "restartCount", Integer},
});
constexpr auto podStatusFields = std::to_array<ProtobufField>({
    {1, "phase"},
    {2, "conditions", Message, List, conditionFields},
    {3, "message"},
    {4, "reason"},
    {7, "startTime", Time},
    {8, "containerStatuses", Message, List, containerStatusFields},
    {10, "initContainerStatuses", Message, List, containerStatusFields},
    {11, "nominatedNodeName"},
});
constexpr auto podFields = std::to_array<ProtobufField>({
    {1, "metadata", Message, One, objectMetaFields},
    {2, "spec", Message, One, podSpecFields},
    {3, "status", Message, One, podStatusFields},
});

constexpr auto templateMetaFields =
    std::to_array<ProtobufField>({{11, "labels", Text, Map}, {12, "annotations", Text, Map}});
constexpr auto podTemplateFields = std::to_array<ProtobufField>({
    {1, "metadata", Message, One, templateMetaFields},
    {2, "spec", Message, One, podSpecFields},
});
constexpr auto exitCodesFields = std::to_array<ProtobufField>({{2, "operator"}});
constexpr auto failureRuleFields = std::to_array<ProtobufField>({
    {1, "action"},
    {2, "onExitCodes", Message, One, exitCodesFields},
});
constexpr auto failurePolicyFields = std::to_array<ProtobufField>({{1, "rules", Message, List, failureRuleFields}});
constexpr auto jobSpecFields = std::to_array<ProtobufField>({
    {1, "parallelism", Integer},
    {2, "completions", Integer},
    {3, "activeDeadlineSeconds", Integer},
    {6, "template", Message, One, podTemplateFields},
    {7, "backoffLimit", Integer},
    {10, "suspend", Boolean},
    {11, "podFailurePolicy", Message, One, failurePolicyFields},
});
constexpr auto jobStatusFields = std::to_array<ProtobufField>({
    {1, "conditions", Message, List, conditionFields},
    {2, "startTime", Time},
    {5, "succeeded", Integer},
    {6, "failed", Integer},
    {9, "ready", Integer},
});
constexpr auto jobFields = std::to_array<ProtobufField>({
    {1, "metadata", Message, One, objectMetaFields},
    {2, "spec", Message, One, jobSpecFields},
    {3, "status", Message, One, jobStatusFields},
});

constexpr auto selectorFields = std::to_array<ProtobufField>({{1, "matchLabels", Text, Map}});
constexpr auto strategyFields = std::to_array<ProtobufField>({{1, "type"}});
constexpr auto deploymentSpecFields = std::to_array<ProtobufField>({
    {1, "replicas", Integer},
    {2, "selector", Message, One, selectorFields},
    {3, "template", Message, One, podTemplateFields},
    {4, "strategy", Message, One, strategyFields},
});
constexpr auto deploymentConditionFields = std::to_array<ProtobufField>({{1, "type"}, {2, "status"}, {5, "message"}});
constexpr auto deploymentStatusFields =
    std::to_array<ProtobufField>({{6, "conditions", Message, List, deploymentConditionFields}});
constexpr auto deploymentFields = std::to_array<ProtobufField>({
    {1, "metadata", Message, One, objectMetaFields},
    {2, "spec", Message, One, deploymentSpecFields},
    {3, "status", Message, One, deploymentStatusFields},
});
constexpr auto statefulSetSpecFields = std::to_array<ProtobufField>({
    {1, "replicas", Integer},
    {2, "selector", Message, One, selectorFields},
    {3, "template", Message, One, podTemplateFields},
    {6, "podManagementPolicy"},
});
constexpr auto statefulSetFields = std::to_array<ProtobufField>({
    {1, "metadata", Message, One, objectMetaFields},
    {2, "spec", Message, One, statefulSetSpecFields},
});

constexpr auto taintFields = std::to_array<ProtobufField>({{1, "key"}, {2, "value"}, {3, "effect"}});
constexpr auto nodeSpecFields =
    std::to_array<ProtobufField>({{4, "unschedulable", Boolean}, {5, "taints", Message, List, taintFields}});
constexpr auto nodeStatusFields = std::to_array<ProtobufField>({
    {1, "capacity", Amount, Map},
    {2, "allocatable", Amount, Map},
    {4, "conditions", Message, List, conditionFields},
});
constexpr auto nodeFields = std::to_array<ProtobufField>({
    {1, "metadata", Message, One, objectMetaFields},
    {2, "spec", Message, One, nodeSpecFields},
    {3, "status", Message, One, nodeStatusFields},
});

constexpr auto subjectFields = std::to_array<ProtobufField>({{1, "kind"}, {2, "namespace"}, {3, "name"}, {4, "uid"}});
constexpr auto eventFields = std::to_array<ProtobufField>({
    {1, "metadata", Message, One, objectMetaFields},
    {2, "involvedObject", Message, One, subjectFields},
    {3, "reason"},
    {4, "message"},
    {7, "lastTimestamp", Time},
});

constexpr auto statusFields = std::to_array<ProtobufField>({{3, "message"}, {6, "code", Integer}});

constexpr auto schemasByKind = std::to_array<std::pair<std::string_view, ProtobufSchema>>({
    {"Pod", podFields},
    {"Job", jobFields},
    {"Deployment", deploymentFields},
    {"StatefulSet", statefulSetFields},
    {"Node", nodeFields},
    {"Event", eventFields},
    {"Status", statusFields},
});

} // namespace

ProtobufSchema protobufSchemaOf(std::string_view kind)
{
    const auto *found = std::ranges::find(schemasByKind, kind, &decltype(schemasByKind)::value_type::first);
    return found == schemasByKind.end() ? ProtobufSchema() : found->second;
}

} // namespace gpuperch::k8s
