#pragma once

#include <QByteArray>

namespace gpuperch {

/// Returns whether one component of a path matches a pattern with *, ?, [a-z] and backslashes, byte by byte.
[[nodiscard]] bool matchesWildcards(const QByteArray &pattern, const QByteArray &name, Qt::CaseSensitivity sensitivity);

} // namespace gpuperch
