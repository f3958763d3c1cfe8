#pragma once

#include <QJsonValue>

namespace gpuperch::k8s {

/// Block-style YAML that YAML 1.1 and 1.2 both read back as `value`: a string such as "on" or "3e-4" is quoted.
[[nodiscard]] QString toYaml(const QJsonValue &value);

} // namespace gpuperch::k8s
