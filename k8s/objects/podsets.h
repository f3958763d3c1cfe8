#pragma once

#include "base/json.h"
#include "k8s/api/jsonview.h"
#include "k8s/objects/kinds.h"

#include <functional>

// Every kind keeps its pods' descriptions somewhere under a key "template", below the counts that multiply them.
namespace gpuperch::k8s {

/// A pod template of a workload, and how many pods are made from it.
struct PodSet
{
    JsonView pod; ///< The template, with its metadata and spec.
    double count = 1;
};

[[nodiscard]] std::vector<PodSet> podSetsOf(const JsonView &workload, const WorkloadKind &kind);
/// Returns the template that does the work: the first with GPUs, or else the last, as launchers and heads come first.
[[nodiscard]] JsonView mainPodOf(const std::vector<PodSet> &sets);

// These find pod templates in a Json instead of a JsonView, for objects that are to be changed.
[[nodiscard]] bool asksForGpus(const Json &pod);
[[nodiscard]] QList<Json> podTemplatesOf(const Json &workload);
[[nodiscard]] Json mainTemplateOf(const Json &workload);
void editTemplates(Json &workload, const std::function<void(Json &)> &edit);
/// Edits one pod template. `role` is the key that the template is under, such as "Worker".
using RoleEdit = std::function<void(Json &pod, const QString &role)>;
void editRoles(Json &workload, const RoleEdit &edit);

} // namespace gpuperch::k8s
