#include "widgets/console/terminalguard.h"

#include "widgets/console/gridrow.h"

#include <vterm.h>

namespace gpuperch {
namespace {

// The library writes further parameters past the end of an array.
constexpr qsizetype maxSafeParameters = 16;
// It keeps every mark of a character, and counts some as two columns wide.
constexpr int maxMarks = 4;
// It decodes text into an array on the stack.
constexpr qsizetype maxTextLength = 1024;

QByteArray cursorMoveTo(VTermPos position)
{
    return "\x1b[" + QByteArray::number(position.row + 1) + ';' + QByteArray::number(position.col + 1) + 'H';
}

VTermPos cursorOf(VTerm *terminal)
{
    VTermPos position{};
    vterm_state_get_cursorpos(vterm_obtain_state(terminal), &position);
    return position;
}

QByteArray backgroundCommand(VTerm *terminal)
{
    VTermValue pen{};
    vterm_state_get_penattr(vterm_obtain_state(terminal), VTERM_ATTR_BACKGROUND, &pen);
    const VTermColor &color = pen.color;
    if (VTERM_COLOR_IS_DEFAULT_BG(&color))
        return {};
    if (VTERM_COLOR_IS_INDEXED(&color))
        return "\x1b[48;5;" + QByteArray::number(color.indexed.idx) + 'm';
    return "\x1b[48;2;" + QByteArray::number(color.rgb.red) + ';' + QByteArray::number(color.rgb.green) + ';'
           + QByteArray::number(color.rgb.blue) + 'm';
}

} // namespace

TerminalGuard::TerminalGuard(VTerm *terminal, std::function<void()> clearHistory)
    : m_terminal(terminal), m_clearHistory(std::move(clearHistory))
{
}

void TerminalGuard::resize(QSize size)
{
    // A scrolling region would outlive the rows that it spans. Lifting it moves the cursor.
    pass("\x1b[r" + cursorMoveTo(cursorOf(m_terminal)));
    // New cells would take the background that the program happens to be writing with.
    const QByteArray background = backgroundCommand(m_terminal);
    pass("\x1b[49m");
    vterm_set_size(m_terminal, size.height(), size.width());
    pass(background);
    keepCursorOnScreen();
}

QSize TerminalGuard::bounded(QSize size)
{
    return size.expandedTo({2 * (1 + maxMarks) + 2, 2}).boundedTo({1000, 500});
}

void TerminalGuard::print(QStringView text)
{
    QString safe;
    while (!text.isEmpty()) {
        const char32_t character = takeCharacter(text);
        if (columnsOf(character) > 0) {
            m_lastCharacter = character;
            m_marks = 0;
            if (safe.size() >= maxTextLength)
                pass(std::exchange(safe, {}).toUtf8());
        } else if (m_marks == maxMarks) {
            continue;
        } else {
            ++m_marks;
        }
        safe.append(QChar::fromUcs4(character));
    }
    pass(safe.toUtf8());
}

void TerminalGuard::control(char code)
{
    pass({&code, 1});
}

void TerminalGuard::perform(const ControlSequence &sequence)
{
    if (sequence.isPlain() && sequence.command == 'b') {
        // The library's own "repeat" never ends after a character without width.
        print(QString::fromUcs4(&m_lastCharacter, 1).repeated(sequence.count()));
    } else if (sequence.isPlain() && sequence.command == 'J' && sequence.at(0) == 3) {
        m_clearHistory();
    } else if (sequence.isPlain() && (sequence.command == 's' || sequence.command == 'u')) {
        // Scripts save and restore the cursor with these. The library would set side margins instead.
        escape(0, sequence.command == 's' ? '7' : '8');
    } else {
        ControlSequence safe = sequence;
        safe.parameters.resize(qMin(safe.parameters.size(), maxSafeParameters));
        pass(safe.bytes());
        keepCursorOnScreen();
    }
}

void TerminalGuard::escape(char intermediate, char command)
{
    // Lines of double width are not painted, and would halve the least safe width.
    if (intermediate == '#')
        return;
    pass(intermediate == 0 ? QByteArray("\x1b") + command : QByteArray("\x1b") + intermediate + command);
    keepCursorOnScreen();
}

void TerminalGuard::pass(QByteArrayView bytes)
{
    vterm_input_write(m_terminal, bytes.data(), bytes.size());
}

/// A position that was saved, or one that a resize left alone, may lie outside.
void TerminalGuard::keepCursorOnScreen()
{
    int rows = 0;
    int columns = 0;
    vterm_get_size(m_terminal, &rows, &columns);
    const VTermPos cursor = cursorOf(m_terminal);
    const VTermPos inside{qBound(0, cursor.row, rows - 1), qBound(0, cursor.col, columns - 1)};
    if (vterm_pos_cmp(cursor, inside) != 0)
        pass(cursorMoveTo(inside));
}

} // namespace gpuperch
