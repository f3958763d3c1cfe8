#pragma once

#include "models/domain/logstream.h"

#include <QHash>

#include <deque>

namespace gpuperch::k8s {

/// Turns one container's log, as the server sends it with timestamps, into LogPieces. It remembers what it has
/// returned, so that a later reading from resumeFrom() adds neither a gap nor a repeat.
///
/// The server resumes only at whole seconds, and a program's two streams can be slightly out of order; so each line
/// of the last seconds is remembered by its timestamp and length.
class LogCursor
{
public:
    /// Returns the time to resume from, in seconds since the epoch; 0 before the first line.
    [[nodiscard]] qint64 resumeFrom() const;
    void beginReading();
    [[nodiscard]] QList<LogPiece> read(QByteArrayView bytes);
    /// Returns what came without a timestamp in this reading, which is how the kubelet says that the log is gone.
    [[nodiscard]] QString remark() const { return QString::fromUtf8(m_remark + m_stamp).trimmed(); }

private:
    struct Given
    {
        qint64 nanoseconds = 0;
        qsizetype bytes = 0;
    };

    void beginLine(qint64 nanoseconds);
    [[nodiscard]] qint64 nanosecondsIn(QByteArrayView stamp);

    std::deque<Given> m_given;
    qsizetype m_dropped = 0;
    qint64 m_first = 0;
    qint64 m_newest = 0;
    QHash<qint64, QList<qsizetype>> m_toSkip; ///< By timestamp, the numbers of the lines that will come again.
    bool m_isResuming = false;

    QByteArray m_stamp;
    bool m_isInLine = false;
    qsizetype m_lineBytes = 0;
    QByteArray m_remark;
    qsizetype m_entry = -1; ///< The line's number; m_given starts at m_dropped.

    // The last second that was parsed, as text and as a value, to avoid parsing a date for every line.
    QByteArray m_lastSecond;
    qint64 m_lastSecondValue = 0;
};

} // namespace gpuperch::k8s
