#include "models/rules/input/outputnote.h"

namespace gpuperch {

namespace {

constexpr QByteArrayView noteStart("gpuperch: the output ");
constexpr qsizetype rememberedLastBytes = 4096;
constexpr qsizetype maxNoteBytes = 8192;

std::optional<qint64> offsetAfter(const QByteArray &line, QByteArrayView words)
{
    const qsizetype place = line.startsWith(noteStart) ? line.lastIndexOf(words) : -1;
    bool isNumber = false;
    const qint64 offset = place < 0 ? 0 : line.sliced(place + words.size()).trimmed().toLongLong(&isNumber);
    return isNumber && offset >= 0 && offset < qint64{1} << 60 ? std::optional(offset) : std::nullopt;
}

} // namespace

std::optional<qint64> offsetInOutputNote(const QByteArray &line)
{
    return offsetAfter(line, ", from byte ");
}

std::optional<qint64> offsetInEndNote(const QByteArray &line)
{
    return offsetAfter(line, " ends at byte ");
}

QByteArray withoutOutputNotes(const QByteArray &tail)
{
    QByteArrayList lines = tail.split('\n');
    lines.removeIf([](const QByteArray &line) { return offsetInOutputNote(line) || offsetInEndNote(line); });
    return lines.join('\n');
}

QList<LogPiece> OutputNoteFilter::take(const QList<LogPiece> &pieces)
{
    QList<LogPiece> shown;
    for (LogPiece piece : pieces) {
        Source &source = m_sources[piece.source];
        piece.text.prepend(std::exchange(source.held, {}).text);
        // An attempt may end in the middle of a line, so the next one's note need not follow a line feed.
        if (const qsizetype end = piece.text.indexOf('\n'); end >= 0) {
            if (takeNote(source, piece.text.first(end)))
                piece.text.remove(0, end + 1);
        } else if (piece.text.startsWith(noteStart) ? piece.text.size() < maxNoteBytes
                                                    : !source.isInLine && noteStart.startsWith(piece.text)) {
            source.held = piece;
            continue;
        }
        if (source.position)
            *source.position += piece.text.size();
        if (source.lastBytes.append(piece.text).size() > 2 * rememberedLastBytes)
            source.lastBytes = source.lastBytes.right(rememberedLastBytes);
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

QMap<QString, QByteArray> OutputNoteFilter::openEnds() const
{
    QMap<QString, QByteArray> ends;
    for (const auto [name, source] : m_sources.asKeyValueRange()) {
        if (!source.hasEnded && !source.lastBytes.isEmpty())
            ends.insert(name, source.lastBytes);
    }
    return ends;
}

bool OutputNoteFilter::takeNote(Source &source, const QByteArray &line)
{
    const std::optional<qint64> start = offsetInOutputNote(line);
    const std::optional<qint64> end = offsetInEndNote(line);
    if (!start && !end)
        return false;
    m_hasGap |= end && source.position && *source.position < *end;
    if (start && !source.hasText && !source.start)
        source.start = start;
    source.bytesToSkip = start ? std::max<qint64>(source.readTo - *start, 0) : 0;
    source.position = start;
    source.hasEnded = !start;
    return true;
}

} // namespace gpuperch
