#pragma once

#include "base/json.h"
#include "k8s/api/jsonview.h"
#include "k8s/objects/kinds.h"

#include <functional>

// Every kind keeps its pods' descriptions somewhere under a key "template", below the counts that multiply them.
namespace gpuperch::k8s {

/// Pods that are alike.
struct PodSet
{
    JsonView pod; ///< The template, with its metadata and spec.
    double count = 1;
};

[[nodiscard]] std::vector<PodSet> podSetsOf(const JsonView &workload, const WorkloadKind &kind);
/// The template that does the work: the first with GPUs, or else the last, as launchers and heads come first.
[[nodiscard]] JsonView mainPodOf(const std::vector<PodSet> &sets);

// The same for whole objects that are to be changed.
[[nodiscard]] bool asksForGpus(const Json &pod);
[[nodiscard]] QList<Json> podTemplatesOf(const Json &workload);
[[nodiscard]] Json mainTemplateOf(const Json &workload);
void editTemplates(Json &workload, const std::function<void(Json &)> &edit);
/// `role` is the key that the template is under, such as "Worker".
using RoleEdit = std::function<void(Json &pod, const QString &role)>;
void editRoles(Json &workload, const RoleEdit &edit);

} // namespace gpuperch::k8s
