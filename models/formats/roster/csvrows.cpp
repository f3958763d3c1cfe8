#include "models/formats/roster/csvrows.h"

#include <csv.h>

namespace gpuperch {

namespace {

struct RowCollector
{
    qsizetype maxRows = 0;
    qsizetype maxColumns = 0;
    CsvRow row{.number = 1};
    QList<CsvRow> rows;

    static void addCell(void *bytes, size_t size, void *collector)
    {
        auto &self = *static_cast<RowCollector *>(collector);
        if (self.row.cells.size() < self.maxColumns && self.rows.size() < self.maxRows)
            self.row.cells.append(
                QString::fromUtf8(static_cast<char *>(bytes), static_cast<qsizetype>(size)).trimmed());
    }

    static void endRow(int, void *collector)
    {
        auto &self = *static_cast<RowCollector *>(collector);
        CsvRow row = std::exchange(self.row, {.number = self.row.number + 1});
        while (!row.cells.isEmpty() && row.cells.last().isEmpty())
            row.cells.removeLast();
        if (!row.cells.isEmpty())
            self.rows.append(row);
    }
};

} // namespace

CsvRows readCsvRows(const QByteArray &text, char separator, qsizetype maxRows, qsizetype maxColumns)
{
    // The library takes CR and LF for a line's end each, which would double the rows' numbers.
    const QByteArray lines = QByteArray(text).replace("\r\n", "\n");
    RowCollector collector{maxRows, maxColumns};
    csv_parser parser{};
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, static_cast<unsigned char>(separator));
    csv_set_blk_size(&parser, static_cast<size_t>(lines.size()) + 1);
    csv_parse(&parser, lines.constData(), static_cast<size_t>(lines.size()), RowCollector::addCell,
              RowCollector::endRow, &collector);
    // A stray quote inside a cell is harmless, but one that is left open has swallowed the rest of the file.
    csv_set_opts(&parser, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
    const bool isWhole = csv_fini(&parser, RowCollector::addCell, RowCollector::endRow, &collector) == 0;
    csv_free(&parser);
    return {collector.rows, isWhole ? 0 : collector.row.number};
}

} // namespace gpuperch
