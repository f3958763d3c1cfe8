#pragma once

#include "base/result.h"

#include <QHash>
#include <QStringList>

namespace gpuperch {

struct ShellWords
{
    QStringList words;
    /// True if the text has variables, operators, patterns or several lines, which only a shell can interpret.
    bool needsShell = false;
    bool hasVariables = false;
    bool hasSeveralCommands = false; ///< Also true for a pipe, a redirection or a comment.
    bool hasCurlyQuotes = false;     ///< Outside of quotes, where a word processor puts them in place of straight ones.
};

/// What a script says before one of its commands.
struct ScriptContext
{
    QHash<QString, QString> variables;
};

/// Splits as a POSIX shell does (quotes, backslashes, line continuations), but expands nothing.
/// Given a `script`, it also drops comments, and fills in that script's variables.
[[nodiscard]] Result<ShellWords> splitShellWords(const QString &text, const ScriptContext *script = nullptr);

/// Quotes each word just enough for a shell to read it back unchanged.
[[nodiscard]] QString joinShellWords(const QStringList &words);

/// A prefix for a shell script. On SIGTERM, the shell waits for its running programs and starts no more.
inline constexpr QLatin1StringView stopTrap("trap \"wait; exit 143\" TERM; ");

/// Returns the words to run for a typed command: its own or, if it needs a shell, "sh -c" with `stopTrap` and the text.
[[nodiscard]] Result<QStringList> commandFromText(const QString &text);
/// Reverses commandFromText().
[[nodiscard]] QString commandToText(const QStringList &words);

/// Quotes any bytes but NUL as one word of a script.
[[nodiscard]] QByteArray shellWord(QByteArray bytes);
/// Returns lines for a shell function, which run `command WORD... last` on all `words` and return at the first failure.
[[nodiscard]] QByteArray shellCalls(const QByteArray &command, const QByteArrayList &words,
                                    const QByteArray &last = {});

} // namespace gpuperch
