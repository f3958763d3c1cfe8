#pragma once

#include <QString>

// Adapts a site's suggested flags to a namespace that has a claim of its own and may not use host paths, as in a class.
// Flags that cannot be read are returned as they are, so that the error names what the admin wrote.

namespace gpuperch {

/// Mounts `claim` in place of the first writable host path, if there is one.
[[nodiscard]] QString templateWithOwnClaim(const QString &flags, const QString &claim);
/// Does the same, but also drops the other host paths, and mounts `claim` even if there was none.
[[nodiscard]] QString newJobWithOwnClaim(const QString &flags, const QString &claim);

} // namespace gpuperch
