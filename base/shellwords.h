#pragma once

#include "base/result.h"

#include <QStringList>

namespace gpuperch {

struct ShellWords
{
    QStringList words;
    /// The text has variables, operators, patterns or several lines, which only a shell gives their meaning.
    bool needsShell = false;
    bool hasVariables = false;
    bool hasSeveralCommands = false; ///< Or a pipe, a redirection or a comment.
};

/// Splits as a POSIX shell does (quotes, backslashes, line continuations), but expands nothing.
[[nodiscard]] Result<ShellWords> splitShellWords(const QString &text);

/// Quotes each word just enough for a shell to give it back unchanged.
[[nodiscard]] QString joinShellWords(const QStringList &words);

/// Once it is told to stop, a shell that starts so lets its programs end and starts no more.
inline constexpr QLatin1StringView stopTrap("trap \"wait; exit 143\" TERM; ");

/// The words to run for a typed command: its own or, if it needs a shell, "sh -c" with `stopTrap` and the text.
[[nodiscard]] Result<QStringList> commandFromText(const QString &text);
/// The inverse of commandFromText().
[[nodiscard]] QString commandToText(const QStringList &words);

} // namespace gpuperch
