#pragma once

#include "models/domain/logstream.h"

#include <QHash>
#include <QMap>

namespace gpuperch {

/// If `line` is the note with which an attempt's log begins, returns how many bytes the run's output file had by then.
[[nodiscard]] std::optional<qint64> offsetInOutputNote(const QByteArray &line);

/// If `line` is the note with which an attempt's log ends, returns how many bytes the output file had by then.
[[nodiscard]] std::optional<qint64> offsetInEndNote(const QByteArray &line);

/// Returns the end of a log without the lines that are such notes.
[[nodiscard]] QByteArray withoutOutputNotes(const QByteArray &tail);

/// Takes out of a run's log the notes with which scripts/run.sh begins and ends each attempt. They tell where the
/// cluster's log fits on to the run's output file, and whether it is whole.
class OutputNoteFilter
{
public:
    /// Returns the pieces without the notes, and without what markAsRead() has covered.
    [[nodiscard]] QList<LogPiece> take(const QList<LogPiece> &pieces);
    /// Returns what was held back because it might have become a note.
    [[nodiscard]] QList<LogPiece> takeRest();

    /// Returns the place in its output file at which a source's log begins, if that began with a note.
    [[nodiscard]] std::optional<qint64> startOf(const QString &source) const { return m_sources.value(source).start; }
    /// Returns, for each source whose latest attempt has no note of its end, the last bytes that it has given.
    [[nodiscard]] QMap<QString, QByteArray> openEnds() const;
    /// Returns whether an attempt has given fewer bytes between its two notes than they say.
    [[nodiscard]] bool hasGap() const { return m_hasGap; }
    /// Says that the source's output file has been shown up to `bytes`.
    void markAsRead(const QString &source, qint64 bytes) { m_sources[source].readTo = bytes; }

private:
    struct Source
    {
        LogPiece held;
        std::optional<qint64> start;
        qint64 readTo = 0;
        qint64 bytesToSkip = 0;
        std::optional<qint64> position; ///< In the output file, if the attempt began with its note.
        QByteArray lastBytes;
        bool hasEnded = false;
        bool hasText = false;
        bool isInLine = false;
    };

    /// Returns false if the line is no note.
    bool takeNote(Source &source, const QByteArray &line);

    QHash<QString, Source> m_sources;
    bool m_hasGap = false;
};

} // namespace gpuperch
