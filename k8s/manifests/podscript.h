#pragma once

#include <QStringList>

#include <initializer_list>

// What must happen while no client runs is done by the small shell scripts in scripts/, inside the pods.

namespace gpuperch::k8s {

/// Returns a command that runs the named scripts as one, without their comments. The caller appends the arguments.
[[nodiscard]] QStringList podScript(std::initializer_list<QLatin1StringView> names);

} // namespace gpuperch::k8s
