#pragma once

#include <QStringList>

namespace gpuperch {

/// A word of a shell script as it is written, with its quotes, so that it can be changed in place.
struct ScriptWord
{
    QString text;
    qsizetype start = 0;
    QChar redirection; ///< '<' or '>' if the word is the file of a redirection.
};

/// Returns the simple commands of a script in the order in which they end, so a $(substitution) comes before the
/// command that uses it. Unlike splitShellWords(), it accepts any text.
[[nodiscard]] QList<QList<ScriptWord>> commandsInScript(const QString &script);

[[nodiscard]] bool isShell(const QString &program);
/// Returns the index of the script in a command such as "env A=1 bash -o pipefail -ec SCRIPT", or -1.
[[nodiscard]] qsizetype scriptIndexIn(const QStringList &words);

} // namespace gpuperch
