#pragma once

#include "k8s/api/jsonview.h"
#include "k8s/kinds/kinds.h"

#include <QJsonObject>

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
[[nodiscard]] bool asksForGpus(const QJsonObject &pod);
[[nodiscard]] QList<QJsonObject> podTemplatesOf(const QJsonObject &workload);
[[nodiscard]] QJsonObject mainTemplateOf(const QJsonObject &workload);
void editTemplates(QJsonObject &workload, const std::function<void(QJsonObject &)> &edit);
/// `role` is the key that the template is under, such as "Worker".
using RoleEdit = std::function<void(QJsonObject &pod, const QString &role)>;
void editRoles(QJsonObject &workload, const RoleEdit &edit);

} // namespace gpuperch::k8s
