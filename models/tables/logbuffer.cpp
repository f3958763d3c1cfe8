#include "models/tables/logbuffer.h"

#include <algorithm>

namespace gpuperch {
namespace {

constexpr qsizetype tabWidth = 8;
constexpr qsizetype maxRowsUp = 200;

qsizetype bytesOf(const LogLine &line)
{
    constexpr qsizetype allocationOverhead = 32;
    return qsizetype{sizeof(LogLine)} + allocationOverhead + line.text.size() * qsizetype{sizeof(QChar)}
           + line.spans.size() * qsizetype{sizeof(LogLine::Span)};
}

void discardFrom(LogLine &line, qsizetype column)
{
    if (column >= line.text.size())
        return;
    line.text.resize(column);
    line.isCut = false;
    while (!line.spans.isEmpty() && line.spans.constLast().start >= column)
        line.spans.removeLast();
}

void extend(LogLine &line, QStringView text, const TextStyle &style, qsizetype maxLength)
{
    if (line.isCut)
        return;
    if (const qsizetype room = maxLength - line.text.size(); text.size() > room) {
        text.truncate(text[room].isLowSurrogate() ? room - 1 : room);
        line.isCut = true;
    }
    if (!text.isEmpty() && style != (line.spans.isEmpty() ? TextStyle() : line.spans.constLast().style))
        line.spans.append({static_cast<int>(line.text.size()), style});
    line.text.append(text);
}

} // namespace

/// Carries out what one source wrote.
class LogBuffer::Writer : public EscapeParser::Handler
{
public:
    Writer(LogBuffer &buffer, Cursor &cursor, QList<qint64> &changes)
        : m_buffer(buffer), m_cursor(cursor), m_changes(changes)
    {
    }

    void print(QStringView text) override
    {
        edit([this, text](LogLine &line) {
            discardFrom(line, m_cursor.column);
            extend(line, text, m_cursor.style, m_buffer.m_limits.lineLength);
            m_cursor.column = line.text.size();
        });
    }

    void control(char code) override
    {
        if (code == '\n') {
            if (m_cursor.row == m_cursor.recentLines.size())
                startLine();
            moveTo(m_cursor.row + 1);
        } else if (code == '\r') {
            m_cursor.column = 0;
        } else if (code == '\t') {
            print(QString(tabWidth - m_cursor.column % tabWidth, u' '));
        } else if (code == '\b') {
            moveLeft(1);
        }
    }

    void perform(const ControlSequence &sequence) override
    {
        if (!sequence.isPlain())
            return;
        switch (sequence.command) {
        case 'm':
            m_cursor.style.apply(sequence);
            break;
        case 'A':
        case 'F':
            moveTo(m_cursor.row - sequence.count());
            break;
        case 'B':
        case 'E':
            moveTo(m_cursor.row + sequence.count());
            break;
        case 'D':
            moveLeft(sequence.count());
            break;
        case 'G':
            moveLeft(m_cursor.column - (sequence.count() - 1));
            break;
        case 'K':
            if (sequence.at(0) != 0)
                m_cursor.column = 0;
            if (currentLine())
                edit([this](LogLine &line) { discardFrom(line, m_cursor.column); });
            break;
        default:
            break;
        }
    }

private:
    /// Null if it has yet to be made, or was dropped.
    LogLine *currentLine()
    {
        const qint64 index = m_cursor.recentLines.value(m_cursor.row, -1) - m_buffer.m_firstLine;
        return index < 0 ? nullptr : &m_buffer.m_lines[index];
    }

    void startLine()
    {
        if (m_cursor.row == m_cursor.recentLines.size())
            m_cursor.recentLines.append(m_buffer.endLine());
        else
            m_cursor.recentLines[m_cursor.row] = m_buffer.endLine();
        if (m_cursor.recentLines.size() > maxRowsUp) {
            m_cursor.recentLines.removeFirst();
            --m_cursor.row;
        }
        m_cursor.column = 0;
        m_changes.append(m_buffer.endLine());
        m_buffer.m_lines.push_back({.source = m_cursor.source});
        m_buffer.m_bytes += bytesOf(m_buffer.m_lines.back());
        m_buffer.dropExcess();
    }

    template <typename Change>
    void edit(const Change &change)
    {
        if (!currentLine())
            startLine();
        if (const qint64 number = m_cursor.recentLines.at(m_cursor.row);
            m_changes.isEmpty() || m_changes.constLast() != number)
            m_changes.append(number);
        LogLine &line = *currentLine();
        m_buffer.m_bytes -= bytesOf(line);
        change(line);
        m_buffer.m_bytes += bytesOf(line);
        m_buffer.dropExcess();
    }

    void moveTo(qsizetype row)
    {
        // A line that was once long would otherwise hold memory that is not counted.
        if (LogLine *line = currentLine()) {
            line->text.squeeze();
            line->spans.squeeze();
        }
        m_cursor.row = std::clamp(row, qsizetype{0}, m_cursor.recentLines.size());
        m_cursor.column = 0;
    }

    void moveLeft(qsizetype characters)
    {
        const LogLine *line = currentLine();
        for (; line && characters > 0 && m_cursor.column > 0; --characters)
            m_cursor.column -= line->text[m_cursor.column - 1].isLowSurrogate() ? 2 : 1;
    }

    LogBuffer &m_buffer;
    Cursor &m_cursor;
    QList<qint64> &m_changes;
};

QList<qint64> LogBuffer::append(const QList<LogPiece> &pieces)
{
    QList<qint64> changes;
    for (const LogPiece &piece : pieces) {
        if (!m_cursors.contains(piece.source)) {
            m_cursors.insert(piece.source, {.source = static_cast<int>(m_sources.size())});
            m_sources.append(piece.source);
        }
        Cursor &cursor = m_cursors[piece.source];
        Writer writer(*this, cursor, changes);
        cursor.parser.feed(piece.text, writer);
    }
    changes.removeIf([this](qint64 number) { return number < m_firstLine; });
    std::sort(changes.begin(), changes.end());
    changes.erase(std::unique(changes.begin(), changes.end()), changes.end());
    return changes;
}

void LogBuffer::dropExcess()
{
    while (m_lines.size() > 1 && (std::ssize(m_lines) > m_limits.lines || m_bytes > m_limits.bytes)) {
        m_bytes -= bytesOf(m_lines.front());
        m_lines.pop_front();
        ++m_firstLine;
    }
}

} // namespace gpuperch
