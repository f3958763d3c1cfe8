#pragma once

#include "models/formats/flags/submitflags.h"

namespace gpuperch {

/// Returns whether `text` is a command of runai or gpuperch that is about submitting, or a script that ends in one.
[[nodiscard]] bool isPastedCommand(const QString &text);
/// Reads such a text. A script may have comments, `set` lines and variables before its command.
[[nodiscard]] Result<SubmitLine> parsePastedCommand(const QString &text);

} // namespace gpuperch
