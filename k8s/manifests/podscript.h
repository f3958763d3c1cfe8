#pragma once

#include <QStringList>

#include <initializer_list>

// What must happen while no client runs is done by the small shell scripts in scripts/, inside the pods.

namespace gpuperch::k8s {

/// The words that run these scripts as one, without their comments. Its arguments follow.
[[nodiscard]] QStringList podScript(std::initializer_list<QLatin1StringView> names);

} // namespace gpuperch::k8s
