#pragma once

#include <QStringList>

#include <optional>

namespace gpuperch {

/// An exception as Python prints it.
struct Traceback
{
    std::optional<int> rank; ///< PyTorch puts this before each line of an exception that nothing has caught.
    QString error;           ///< Such as "ValueError: bad batch".
    QString file;            ///< The innermost frame in the program's own code or, if there is none, of all.
    int line = 0;
    QList<qsizetype> lines; ///< The positions of its lines in the log, up to that of `error`.
};

/// Returns the tracebacks in the order in which they end. Those of different ranks may be interleaved, and the first
/// may have lost its start.
[[nodiscard]] QList<Traceback> tracebacksIn(const QStringList &log);

/// Returns the rank with which the line begins, as in "[rank1]:".
[[nodiscard]] std::optional<int> rankOfLine(const QString &line);

} // namespace gpuperch
