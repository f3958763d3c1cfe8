#include "models/history/plainlog.h"

#include "models/text.h"

#include <QRegularExpression>

namespace gpuperch {
namespace {

QString lastRedrawOf(QStringView line)
{
    QString shown;
    QString redraw;
    for (const QChar character : line) {
        if (character == u'\r' && !redraw.isEmpty())
            shown = std::exchange(redraw, {});
        else if (character == u'\b')
            redraw.chop(!redraw.isEmpty() && redraw.back().isLowSurrogate() ? 2 : 1);
        else if (character == u'\t' || character.category() != QChar::Other_Control)
            redraw += character;
    }
    return redraw.isEmpty() ? shown : redraw;
}

QByteArray endThatFits(const QByteArray &text, qsizetype maxBytes)
{
    if (text.size() <= maxBytes)
        return text;
    qsizetype start = text.size() - maxBytes;
    // From the start of a line, unless that would lose most of it; else from the start of a character.
    if (const qsizetype lineEnd = text.indexOf('\n', start - 1); lineEnd >= 0 && lineEnd - start < maxBytes / 2)
        return text.sliced(lineEnd + 1);
    while ((text[start] & 0xc0) == 0x80)
        ++start;
    return text.sliced(start);
}

} // namespace

QString plainLog(const QByteArray &output, qsizetype maxBytes)
{
    // Control sequences, strings such as a window's title, and short escapes. Any may be cut off by the line's end.
    static const QRegularExpression escape(
        uR"(\e(?:\[[0-?]*[ -/]*[@-~]?|[\]PX^_][^\a\e\n]*(?:\a|\e\\)?|[ -/]*[0-~]?))"_s);
    const QString text = QString::fromUtf8(output.constData(), output.size()).remove(escape);
    QStringList lines;
    for (const QStringView line : QStringView(text).split(u'\n'))
        lines.append(lastRedrawOf(line));
    while (!lines.isEmpty() && lines.last().trimmed().isEmpty())
        lines.removeLast();
    return QString::fromUtf8(endThatFits(lines.join(u'\n').toUtf8(), maxBytes));
}

} // namespace gpuperch
