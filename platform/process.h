#pragma once

#include "base/result.h"

namespace gpuperch {

[[nodiscard]] bool hasDisplay();

/// Becomes `program`. Returns only if that fails.
[[nodiscard]] Error replaceProcess(const QString &program, const QStringList &arguments);

/// Must run before the QApplication is made.
void prepareForWebEngine();

/// For QProcess::setChildProcessModifier(): parts the child from this program's terminal.
void startOwnSession();

} // namespace gpuperch
