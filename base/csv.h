#pragma once

#include <QStringList>

namespace gpuperch {

/// Starts a CSV file. Without it, Excel guesses another encoding than UTF-8.
inline constexpr QByteArrayView csvByteOrderMark("\xEF\xBB\xBF");

/// Returns `text` as a quoted cell that no spreadsheet takes for a formula. A number stays a number.
[[nodiscard]] QString csvCell(const QString &text);
/// Returns `texts` as a row for the clipboard, which a spreadsheet splits at the tabs and takes no formula from.
[[nodiscard]] QString clipboardLine(const QStringList &texts);
/// Joins cells that are ready, and ends the line.
[[nodiscard]] QByteArray csvLine(const QStringList &cells);

} // namespace gpuperch
