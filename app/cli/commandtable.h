#pragma once

#include "app/cli/command.h"

namespace gpuperch::cli {

/// Returns the commands in the order of the help.
[[nodiscard]] QList<Command> allCommands();
/// Returns the options that every command takes.
[[nodiscard]] QList<QCommandLineOption> commonOptions();
/// Returns the command's name and all that follows it. `arguments` begins with the program's name.
[[nodiscard]] QStringList commandIn(const QStringList &arguments);

} // namespace gpuperch::cli
