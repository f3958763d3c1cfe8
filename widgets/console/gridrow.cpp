#include "widgets/console/gridrow.h"

#include <algorithm>
#include <array>

namespace gpuperch {

void GridRow::appendCell(QStringView character, int width, const TextStyle &style)
{
    m_text.append(character);
    for (; width > 0; --width)
        m_cells.append({static_cast<int>(m_text.size()), style});
}

void GridRow::appendText(QStringView text, const TextStyle &style)
{
    while (!text.isEmpty()) {
        const QStringView start = text;
        const int width = qMax(1, columnsOf(takeCharacter(text)));
        for (QStringView rest = text; !rest.isEmpty() && columnsOf(takeCharacter(rest)) == 0;)
            text = rest;
        appendCell(start.chopped(text.size()), width, style);
    }
}

QStringView GridRow::text(int from, int to) const
{
    return QStringView(m_text).first(offsetOf(qMax(from, to))).sliced(offsetOf(from));
}

int GridRow::widthAt(int column) const
{
    return column + 1 < columns() && textAt(column + 1).isEmpty() ? 2 : 1;
}

int GridRow::columnAt(qsizetype offset) const
{
    return static_cast<int>(std::ranges::upper_bound(m_cells, offset, {}, &Cell::end) - m_cells.begin());
}

int GridRow::offsetOf(int column) const
{
    return m_cells.value(qMin(column, columns()) - 1).end;
}

int columnsOf(char32_t character)
{
    if (character < 0x300)
        return 1;
    const QChar::Category category = QChar::category(character);
    if (category == QChar::Mark_NonSpacing || category == QChar::Mark_Enclosing || category == QChar::Other_Format)
        return 0;
    // Qt does not tell Unicode's East Asian width, and wcwidth() depends on the locale.
    static constexpr auto wide = std::to_array<std::pair<char32_t, char32_t>>({{0x1100, 0x115f},
                                                                               {0x231a, 0x231b},
                                                                               {0x23e9, 0x23f3},
                                                                               {0x26a1, 0x26a1},
                                                                               {0x2705, 0x2705},
                                                                               {0x2728, 0x2728},
                                                                               {0x274c, 0x274c},
                                                                               {0x2753, 0x2757},
                                                                               {0x2b50, 0x2b50},
                                                                               {0x2e80, 0xa4cf},
                                                                               {0xac00, 0xd7a3},
                                                                               {0xf900, 0xfaff},
                                                                               {0xfe30, 0xfe6f},
                                                                               {0xff00, 0xff60},
                                                                               {0xffe0, 0xffe6},
                                                                               {0x1f300, 0x1faff},
                                                                               {0x20000, 0x3fffd}});
    const auto holds = [character](const auto &range) { return character >= range.first && character <= range.second; };
    return std::ranges::any_of(wide, holds) ? 2 : 1;
}

int columnsOf(QStringView text)
{
    int columns = 0;
    while (!text.isEmpty())
        columns += columnsOf(takeCharacter(text));
    return columns;
}

char32_t takeCharacter(QStringView &text)
{
    const bool isPair = text.size() > 1 && text[0].isHighSurrogate();
    const char32_t character = isPair ? QChar::surrogateToUcs4(text[0], text[1]) : text[0].unicode();
    text = text.sliced(isPair ? 2 : 1);
    return character;
}

} // namespace gpuperch
