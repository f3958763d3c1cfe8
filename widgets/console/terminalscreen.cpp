#include "widgets/console/terminalscreen.h"

#include "base/text.h"
#include "widgets/console/terminalkeys.h"

#include <vterm.h>

#include <span>

namespace gpuperch {
namespace {

/// What libvterm puts in the second cell of a wide character.
constexpr uint32_t continuationCell = 0xffffffff;

TextColor fromTerminal(const VTermColor &color)
{
    if (color.type & VTERM_COLOR_DEFAULT_MASK)
        return {};
    return VTERM_COLOR_IS_INDEXED(&color) ? TextColor::indexed(color.indexed.idx)
                                          : TextColor::rgb(color.rgb.red, color.rgb.green, color.rgb.blue);
}

VTermColor toTerminal(TextColor color, VTermColorType byDefault)
{
    VTermColor converted{};
    if (color.kind == TextColor::Indexed)
        vterm_color_indexed(&converted, color.value);
    else if (color.kind == TextColor::Rgb)
        vterm_color_rgb(&converted, color.value >> 16, color.value >> 8, color.value);
    else
        converted.type = byDefault;
    return converted;
}

TextStyle styleOfCell(const VTermScreenCell &cell)
{
    // libvterm gives erased cells the whole pen, where xterm gives them only its colours.
    const bool isWritten = cell.chars[0] != 0;
    return {.foreground = fromTerminal(cell.fg),
            .background = fromTerminal(cell.bg),
            .isBold = cell.attrs.bold != 0,
            .isItalic = cell.attrs.italic != 0,
            .isUnderlined = isWritten && cell.attrs.underline != 0,
            .isReversed = isWritten && cell.attrs.reverse != 0};
}

bool isUnusedCell(const VTermScreenCell &cell)
{
    return cell.chars[0] == 0 && VTERM_COLOR_IS_DEFAULT_BG(&cell.bg);
}

GridRow rowOfCells(std::span<const VTermScreenCell> cells, bool mayWrap)
{
    GridRow row;
    // This version does not record where text wrapped, but a row that is full to its end nearly always did.
    row.wraps = mayWrap && cells.back().chars[0] != 0;
    while (!cells.empty() && isUnusedCell(cells.back()))
        cells = cells.first(cells.size() - 1);
    QString character;
    while (row.columns() < std::ssize(cells)) {
        const VTermScreenCell &cell = cells[row.columns()];
        character.resize(0);
        for (const uint32_t part : cell.chars) {
            if (part == 0 || part == continuationCell)
                break;
            character.append(QChar::fromUcs4(part));
        }
        row.appendCell(character.isEmpty() ? u" "_s : character, cell.width == 2 ? 2 : 1, styleOfCell(cell));
    }
    return row;
}

VTermScreenCell cellOfRow(const GridRow &row, int column, int columns)
{
    const TextStyle style = row.styleAt(column);
    VTermScreenCell cell{.width = 1};
    cell.attrs.bold = style.isBold;
    cell.attrs.italic = style.isItalic;
    cell.attrs.underline = style.isUnderlined;
    cell.attrs.reverse = style.isReversed;
    cell.fg = toTerminal(style.foreground, VTERM_COLOR_DEFAULT_FG);
    cell.bg = toTerminal(style.background, VTERM_COLOR_DEFAULT_BG);
    if (column + row.widthAt(column) > columns)
        return cell;
    cell.width = static_cast<char>(row.widthAt(column));
    QStringView text = row.textAt(column);
    // The last stays 0, for the library reads until it finds one.
    for (int index = 0; index < VTERM_MAX_CHARS_PER_CELL - 1 && !text.isEmpty(); ++index)
        cell.chars[index] = takeCharacter(text);
    return cell;
}

} // namespace

struct TerminalScreen::Callbacks
{
    static TerminalScreen &screenOf(void *user) { return *static_cast<TerminalScreen *>(user); }

    static void send(const char *bytes, size_t length, void *user)
    {
        screenOf(user).m_input.append(bytes, static_cast<qsizetype>(length));
    }

    static int setProperty(VTermProp property, VTermValue *value, void *user)
    {
        TerminalScreen &screen = screenOf(user);
        if (property == VTERM_PROP_ALTSCREEN)
            screen.m_isAlternate = value->boolean != 0;
        else if (property == VTERM_PROP_CURSORVISIBLE)
            screen.m_isCursorVisible = value->boolean != 0;
        else if (property == VTERM_PROP_CURSORSHAPE)
            screen.m_cursorShape = static_cast<CursorShape>(value->number - VTERM_PROP_CURSORSHAPE_BLOCK);
        return 1;
    }

    static int pushRow(int columns, const VTermScreenCell *cells, void *user)
    {
        TerminalScreen &screen = screenOf(user);
        screen.m_history.push_back(rowOfCells({cells, cells + columns}, true));
        if (std::ssize(screen.m_history) > maxHistory) {
            screen.m_history.pop_front();
            ++screen.m_droppedRows;
        }
        return 1;
    }

    static int popRow(int columns, VTermScreenCell *cells, void *user)
    {
        std::deque<GridRow> &history = screenOf(user).m_history;
        if (history.empty())
            return 0;
        for (int column = 0; column < columns; ++column)
            cells[column] = cellOfRow(history.back(), column, columns);
        history.pop_back();
        return 1;
    }
};

TerminalScreen::TerminalScreen()
    : m_terminal(vterm_new(m_size.height(), m_size.width()), vterm_free),
      m_screen(vterm_obtain_screen(m_terminal.get())),
      m_guard(m_terminal.get(), [this] { m_droppedRows += std::ssize(std::exchange(m_history, {})); })
{
    static constexpr VTermScreenCallbacks callbacks{
        .settermprop = Callbacks::setProperty, .sb_pushline = Callbacks::pushRow, .sb_popline = Callbacks::popRow};
    vterm_set_utf8(m_terminal.get(), 1);
    vterm_output_set_callback(m_terminal.get(), Callbacks::send, this);
    vterm_screen_set_callbacks(m_screen, &callbacks, this);
    vterm_screen_enable_altscreen(m_screen, 1);
    vterm_screen_reset(m_screen, 1);
    // Restoring a cursor that was never saved would hide it and turn the text black on black.
    m_guard.feed("\x1b"
                 "7");
}

TerminalScreen::~TerminalScreen() = default;

QByteArray TerminalScreen::feed(QByteArrayView output)
{
    m_guard.feed(output);
    return std::exchange(m_input, {});
}

QByteArray TerminalScreen::press(const QKeyEvent &key)
{
    const std::optional<ModalKey> modal = modalKeyOf(key);
    if (!modal)
        return bytesOfKey(key);
    vterm_keyboard_key(m_terminal.get(), modal->key, modal->modifiers);
    return std::exchange(m_input, {});
}

QByteArray TerminalScreen::paste(QString text)
{
    text.replace("\r\n"_L1, "\r"_L1).replace(u'\n', u'\r');
    // An escape in the text could end the paste early, and have the rest run as if it were typed.
    text.removeIf([](QChar character) {
        return character.category() == QChar::Other_Control && character != u'\r' && character != u'\t';
    });
    if (text.isEmpty())
        return {};
    vterm_keyboard_start_paste(m_terminal.get());
    m_input += text.toUtf8();
    vterm_keyboard_end_paste(m_terminal.get());
    return std::exchange(m_input, {});
}

void TerminalScreen::resize(QSize size)
{
    if (const QSize safe = TerminalGuard::bounded(size); safe != m_size) {
        m_guard.resize(safe);
        m_size = safe;
    }
}

GridRow TerminalScreen::rowAt(qint64 line) const
{
    if (line < screenLine())
        return m_history[line - m_droppedRows];
    std::vector<VTermScreenCell> cells(m_size.width());
    for (int column = 0; column < m_size.width(); ++column)
        vterm_screen_get_cell(m_screen, {static_cast<int>(line - screenLine()), column}, &cells[column]);
    return rowOfCells(cells, !m_isAlternate);
}

QPoint TerminalScreen::cursor() const
{
    VTermPos position{};
    vterm_state_get_cursorpos(vterm_obtain_state(m_terminal.get()), &position);
    return {position.col, position.row};
}

} // namespace gpuperch
