#pragma once

#include "base/json.h"
#include "base/text.h"

namespace gpuperch::k8s {

// The parts that all API objects, or all containers, have in common.

[[nodiscard]] QString kindIn(const Json &object);
[[nodiscard]] QString nameIn(const Json &object);
[[nodiscard]] QString annotationOf(const Json &object, QLatin1StringView key);
[[nodiscard]] QString labelOf(const Json &object, QLatin1StringView key);
/// Returns the metadata that every object of gpuperch's starts from.
[[nodiscard]] Json ourMetadata(const QString &nameSpace, const QString &name);
/// Returns whether the object has the label that ourMetadata() gives.
[[nodiscard]] bool isMadeByGpuperch(const Json &object);
/// Returns ourMetadata() for an object that is deleted with `owner`. An owner that is only planned has no uid yet, so
/// the owner reference is then left out.
[[nodiscard]] Json dependentMetadata(const Json &owner, const QString &name);

/// Escapes `text` for a container's command or variables, in which Kubernetes reads "$$" as "$".
[[nodiscard]] QString escapedForContainer(QString text);
[[nodiscard]] JsonArray containerWords(const QStringList &words);
[[nodiscard]] Json variable(const QString &name, const QString &value);
[[nodiscard]] Json secretVariable(const QString &name, const QString &secret, const QString &key);

} // namespace gpuperch::k8s
