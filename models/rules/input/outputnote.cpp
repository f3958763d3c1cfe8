#include "models/rules/input/outputnote.h"

namespace gpuperch {

namespace {

constexpr QByteArrayView noteStart("gpuperch: the output is also kept in ");
constexpr qsizetype maxNoteBytes = 8192;

} // namespace

std::optional<qint64> offsetInOutputNote(const QByteArray &line)
{
    constexpr QByteArrayView before(", from byte ");
    const qsizetype place = line.startsWith(noteStart) ? line.lastIndexOf(before) : -1;
    bool isNumber = false;
    const qint64 offset = place < 0 ? 0 : line.sliced(place + before.size()).trimmed().toLongLong(&isNumber);
    return isNumber && offset >= 0 ? std::optional(offset) : std::nullopt;
}

QList<LogPiece> OutputNoteFilter::take(const QList<LogPiece> &pieces)
{
    QList<LogPiece> shown;
    for (LogPiece piece : pieces) {
        Source &source = m_sources[piece.source];
        piece.text.prepend(std::exchange(source.held, {}).text);
        // An attempt may end in the middle of a line, so the next one's note need not follow a line feed.
        if (const qsizetype end = piece.text.indexOf('\n'); end >= 0) {
            if (const std::optional<qint64> offset = offsetInOutputNote(piece.text.first(end))) {
                source.start = source.hasText || source.start ? source.start : offset;
                source.bytesToSkip = std::max<qint64>(source.readTo - *offset, 0);
                piece.text.remove(0, end + 1);
            }
        } else if (piece.text.startsWith(noteStart) ? piece.text.size() < maxNoteBytes
                                                    : !source.isInLine && noteStart.startsWith(piece.text)) {
            source.held = piece;
            continue;
        }
        const qint64 repeated = std::min<qint64>(source.bytesToSkip, piece.text.size());
        source.bytesToSkip -= repeated;
        if (!piece.text.remove(0, repeated).isEmpty()) {
            source.hasText = true;
            source.isInLine = !piece.text.endsWith('\n');
            shown.append(piece);
        }
    }
    return shown;
}

QList<LogPiece> OutputNoteFilter::takeRest()
{
    QList<LogPiece> rest;
    for (Source &source : m_sources) {
        if (!source.held.text.isEmpty())
            rest.append(std::exchange(source.held, {}));
    }
    return rest;
}

} // namespace gpuperch
