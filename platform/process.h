#pragma once

#include "base/result.h"

namespace gpuperch {

[[nodiscard]] bool hasDisplay();

/// Replaces this process with `program`. Returns only if that fails.
[[nodiscard]] Error replaceProcess(const QString &program, const QStringList &arguments);

/// Must run before the QApplication is made.
void prepareForWebEngine();

/// Detaches a child process from this program's terminal. Pass it to QProcess::setChildProcessModifier().
void startOwnSession();

} // namespace gpuperch
