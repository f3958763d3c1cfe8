#pragma once

#include <QStringList>

namespace gpuperch::cli {

/// Prints what the last of `commandLine`'s words may become, a line each, with any description after a tab. The scripts
/// for bash, zsh and fish all ask this, so that they cannot go out of date. If nothing is printed, they offer files.
void printCompletions(const QStringList &commandLine);

} // namespace gpuperch::cli
