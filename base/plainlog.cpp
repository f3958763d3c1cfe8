#include "base/plainlog.h"

#include "base/escapeparser.h"
#include "base/text.h"

#include <QStringList>

namespace gpuperch {
namespace {

/// Keeps the last redraw of each line.
class PlainLines final : public EscapeParser::Handler
{
public:
    QStringList lines;

    void print(QStringView text) override { m_redraw += text; }
    void perform(const ControlSequence &) override {}

    void control(char code) override
    {
        if ((code == '\r' || code == '\n') && !m_redraw.isEmpty())
            m_shown = std::exchange(m_redraw, {});
        if (code == '\n')
            lines.append(std::exchange(m_shown, {}));
        else if (code == '\b')
            m_redraw.chop(!m_redraw.isEmpty() && m_redraw.back().isLowSurrogate() ? 2 : 1);
        else if (code == '\t')
            m_redraw += u'\t';
    }

private:
    QString m_shown;
    QString m_redraw;
};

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
    PlainLines plain;
    EscapeParser().feed(QByteArray(output + '\n'), plain);
    QStringList &lines = plain.lines;
    while (!lines.isEmpty() && lines.last().trimmed().isEmpty())
        lines.removeLast();
    return QString::fromUtf8(endThatFits(lines.join(u'\n').toUtf8(), maxBytes));
}

} // namespace gpuperch
