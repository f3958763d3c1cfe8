#pragma once

#include "models/domain/logstream.h"

#include <QHash>

namespace gpuperch {

/// If `line` is the note with which an attempt's log begins, returns how many bytes the run's output file had by then.
[[nodiscard]] std::optional<qint64> offsetInOutputNote(const QByteArray &line);

/// Takes out of a run's log the line with which scripts/run.sh begins each attempt. That line says how many bytes the
/// run's output file had by then, which tells where the cluster's log fits on to that file.
class OutputNoteFilter
{
public:
    /// Returns the pieces without the notes, and without what markAsRead() has covered.
    [[nodiscard]] QList<LogPiece> take(const QList<LogPiece> &pieces);
    /// Returns what was held back because it might have become a note.
    [[nodiscard]] QList<LogPiece> takeRest();

    /// Returns the place in its output file at which a source's log begins, if that began with a note.
    [[nodiscard]] std::optional<qint64> startOf(const QString &source) const { return m_sources.value(source).start; }
    /// Says that the source's output file has been shown up to `bytes`.
    void markAsRead(const QString &source, qint64 bytes) { m_sources[source].readTo = bytes; }

private:
    struct Source
    {
        LogPiece held;
        std::optional<qint64> start;
        qint64 readTo = 0;
        qint64 bytesToSkip = 0;
        bool hasText = false;
        bool isInLine = false;
    };

    QHash<QString, Source> m_sources;
};

} // namespace gpuperch
