#pragma once

#include <QStringList>

namespace gpuperch {

struct CsvRow
{
    int number = 0;    ///< As a spreadsheet counts its rows, from 1.
    QStringList cells; ///< Trimmed, and without the empty ones at the end.
};

struct CsvRows
{
    QList<CsvRow> rows;      ///< Without the empty ones.
    int unclosedQuoteAt = 0; ///< The number of the row in which a quote opens and never closes, if any.
};

/// Splits UTF-8 text into cells. It keeps the first `maxRows` rows, and the first `maxColumns` cells of each.
[[nodiscard]] CsvRows readCsvRows(const QByteArray &text, char separator, qsizetype maxRows, qsizetype maxColumns);

} // namespace gpuperch
