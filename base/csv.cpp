#include "base/csv.h"

#include "base/text.h"

#include <QRegularExpression>

namespace gpuperch {

QString csvCell(const QString &text)
{
    static const QRegularExpression number(uR"(\A-\d*\.?\d+([eE][-+]?\d+)?\z)"_s);
    QString cell = oneLine(text, 32'000);
    // A spreadsheet runs what starts with one of these, quoted or not.
    if (const QString start = cell.trimmed().left(1);
        !start.isEmpty() && u"=+-@"_s.contains(start) && !cell.contains(number))
        cell.prepend(u'\'');
    return u'"' + cell.replace(u'"', uR"("")"_s) + u'"';
}

QString clipboardLine(const QStringList &texts)
{
    QStringList cells;
    for (const QString &text : texts) {
        const QString quoted = csvCell(text);
        cells.append(text.contains(u'"') ? quoted : quoted.sliced(1).chopped(1));
    }
    return cells.join(u'\t');
}

QByteArray csvLine(const QStringList &cells)
{
    return cells.join(u',').toUtf8() + "\r\n";
}

} // namespace gpuperch
