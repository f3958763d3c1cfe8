#pragma once

#include "base/escapeparser.h"
#include "models/domain/logstream.h"
#include "models/tables/textstyle.h"

#include <QHash>
#include <QStringList>

#include <deque>

namespace gpuperch {

struct LogLine
{
    /// A style lasts until the next span. Text before the first is plain.
    struct Span
    {
        int start = 0;
        TextStyle style;

        bool operator==(const Span &) const = default;
    };

    QString text;
    QList<Span> spans;
    int source = 0;     ///< An index into LogBuffer::sources().
    bool isCut = false; ///< It was too long, and its end is missing.

    bool operator==(const LogLine &) const = default;
};

struct LogLimits
{
    qsizetype lines = 100'000;
    qsizetype bytes = 16 * 1024 * 1024;
    qsizetype lineLength = 16'384;
};

/// The newest lines of a log, with progress bars redrawn in place. Each source has a cursor and a style of its own.
///
/// Unlike in a terminal, writing discards what is right of the cursor: "loss 10.25\rloss 9.1" must not read "9.125".
/// Lines are numbered from the start of the log, so a number keeps its meaning when older lines are dropped.
class LogBuffer
{
public:
    explicit LogBuffer(LogLimits limits = {}) : m_limits(limits) {}

    /// Returns the numbers of the lines that were added or changed, in order.
    QList<qint64> append(const QList<LogPiece> &pieces);

    /// Returns the number of the oldest line, which is also how many lines were dropped.
    [[nodiscard]] qint64 firstLine() const { return m_firstLine; }
    [[nodiscard]] qint64 endLine() const { return m_firstLine + std::ssize(m_lines); }
    [[nodiscard]] const LogLine &line(qint64 number) const { return m_lines[number - m_firstLine]; }
    /// Returns the sources in the order in which they first wrote.
    [[nodiscard]] const QStringList &sources() const { return m_sources; }
    /// Returns roughly how much memory the lines take.
    [[nodiscard]] qsizetype bytes() const { return m_bytes; }

private:
    class Writer;

    struct Cursor
    {
        int source = 0;
        TextStyle style;
        QList<qint64> recentLines; ///< The lines of its source that it can move up to.
        qsizetype row = 0;         ///< In recentLines, or at their end for a line that has yet to be made.
        qsizetype column = 0;
        EscapeParser parser;
    };

    void dropExcess();

    LogLimits m_limits;
    std::deque<LogLine> m_lines;
    qint64 m_firstLine = 0;
    qsizetype m_bytes = 0;
    QStringList m_sources;
    QHash<QString, Cursor> m_cursors;
};

} // namespace gpuperch
