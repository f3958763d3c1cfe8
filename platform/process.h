#pragma once

#include "base/result.h"

class QProcess;

namespace gpuperch {

[[nodiscard]] bool hasDisplay();

/// Replaces this process with `program`. Returns only if that fails. Windows starts it and ends this one.
[[nodiscard]] Error replaceProcess(const QString &program, const QStringList &arguments);

/// Has large buffers go back to the system when they are freed, which suits a program that mostly waits.
void returnLargeBuffersToSystem();

/// Must run before the QApplication is made.
void prepareForWebEngine();

/// Returns the folders where tools are usually installed for all users, and which a desktop may leave out of the PATH.
[[nodiscard]] QStringList systemProgramFolders();

/// Returns the user's POSIX shell, or an empty string if the system has none.
[[nodiscard]] QString loginShell();

/// Keeps a process that has yet to start away from this program's terminal.
void detachFromTerminal(QProcess &process);

} // namespace gpuperch
