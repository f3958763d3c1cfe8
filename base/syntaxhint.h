#pragma once

#include <QString>

namespace gpuperch {

/// For a syntax error at `line`, counted from 1: a sentence about what is hard to see there or just above, if anything.
[[nodiscard]] QString syntaxHint(const QString &text, qsizetype line);

} // namespace gpuperch
