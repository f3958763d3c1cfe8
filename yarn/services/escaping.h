#pragma once

#include <QString>

namespace gpuperch::yarn {

/// Escapes a command or a variable's value so that it reaches the container unchanged. On the way, the service master
/// fills in ${NAMES}, the NodeManager rewrites {{, }} and <NAMES>, and a shell reads it between double quotes.
[[nodiscard]] QString forLaunchScript(const QString &text);
/// Reverses forLaunchScript(), for display.
[[nodiscard]] QString fromLaunchScript(const QString &text);

} // namespace gpuperch::yarn
