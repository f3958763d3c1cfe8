#pragma once

#include <QString>

namespace gpuperch {

/// Returns a sentence about a hard-to-see cause of a syntax error at or just above `line` (counted from 1), if any.
[[nodiscard]] QString syntaxHint(const QString &text, qsizetype line);

} // namespace gpuperch
