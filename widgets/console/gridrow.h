#pragma once

#include "models/tables/textstyle.h"

#include <QList>
#include <QString>

namespace gpuperch {

/// A line of text in columns of equal width. A wide character takes two, of which the second has no text.
class GridRow
{
public:
    /// `character` includes its combining marks.
    void appendCell(QStringView character, int width, const TextStyle &style);
    void appendText(QStringView text, const TextStyle &style);

    [[nodiscard]] int columns() const { return static_cast<int>(m_cells.size()); }
    [[nodiscard]] const QString &text() const { return m_text; }
    /// Returns the text of the columns from `from` up to, but not including, `to`. Either may be past the end.
    [[nodiscard]] QStringView text(int from, int to) const;
    [[nodiscard]] QStringView textAt(int column) const { return text(column, column + 1); }
    [[nodiscard]] int widthAt(int column) const;
    [[nodiscard]] TextStyle styleAt(int column) const { return m_cells.value(column).style; }
    /// Returns the column that starts at or after an offset in text().
    [[nodiscard]] int columnAt(qsizetype offset) const;

    bool wraps = false; ///< The next row continues it.

private:
    struct Cell
    {
        int end = 0; ///< The offset in m_text at which the cell's text ends.
        TextStyle style;
    };

    [[nodiscard]] int offsetOf(int column) const;

    QString m_text;
    QList<Cell> m_cells;
};

/// Returns 0 for a combining mark, 2 for East Asian characters and emoji, and 1 otherwise.
[[nodiscard]] int columnsOf(char32_t character);
[[nodiscard]] int columnsOf(QStringView text);
/// Removes the first character of `text`, which may be a surrogate pair.
char32_t takeCharacter(QStringView &text);

} // namespace gpuperch
