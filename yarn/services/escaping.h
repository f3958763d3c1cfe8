#pragma once

#include <QString>

namespace gpuperch::yarn {

/// A command or a variable's value, written so that it arrives unchanged. On the way, the service master fills in
/// ${NAMES}, the NodeManager rewrites {{, }} and <NAMES>, and a shell reads it between double quotes.
[[nodiscard]] QString forLaunchScript(const QString &text);
/// The inverse, for showing it.
[[nodiscard]] QString fromLaunchScript(const QString &text);

} // namespace gpuperch::yarn
