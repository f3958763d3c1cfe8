#pragma once

#include "base/result.h"

namespace gpuperch {

[[nodiscard]] bool hasDisplay();

/// Replaces this process with `program`. Returns only if that fails.
[[nodiscard]] Error replaceProcess(const QString &program, const QStringList &arguments);

/// Has large buffers go back to the system when they are freed, which suits a program that mostly waits.
void returnLargeBuffersToSystem();

/// Must run before the QApplication is made.
void prepareForWebEngine();

/// Detaches a child process from this program's terminal. Pass it to QProcess::setChildProcessModifier().
void startOwnSession();

} // namespace gpuperch
