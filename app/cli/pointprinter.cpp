#include "app/cli/pointprinter.h"

#include "base/csv.h"
#include "models/results/comparison.h"

#include <cmath>

namespace gpuperch::cli {

namespace {

QByteArray numberBytes(double value)
{
    return std::isfinite(value) ? QByteArray::number(value, 'g', QLocale::FloatingPointShortest)
                                : scalarValueText(value).toLatin1();
}

void printCsv(const ScalarKey &key, const ScalarPoints &points)
{
    const QByteArray start = (csvCell(key.run) + u',' + csvCell(key.tag) + u',').toUtf8();
    QByteArray text;
    for (const auto &[wallTime, step, value] : points)
        text += start + QByteArray::number(step) + ',' + numberBytes(wallTime) + ',' + numberBytes(value) + "\r\n";
    printRaw(text);
}

} // namespace

Json scalarJson(double value)
{
    return std::isfinite(value) ? Json(value) : Json(scalarValueText(value));
}

PointPrinter::PointPrinter(Format format, bool isCsv) : m_format(format), m_isCsv(isCsv)
{
    if (isCsv)
        printRaw(csvByteOrderMark.toByteArray() + "run,tag,step,wall_time,value\r\n");
}

void PointPrinter::print(const ScalarKey &key, const ScalarPoints &points)
{
    constexpr qsizetype pointsAtOnce = 4096;
    for (qsizetype first = 0; first < points.size() && outputOutcome(); first += pointsAtOnce) {
        const ScalarPoints part = points.mid(first, pointsAtOnce);
        m_isCsv ? printCsv(key, part) : m_format == Format::Json ? printJson(key, part) : printOther(key, part);
    }
}

void PointPrinter::finish()
{
    if (m_rows.size() > 1)
        printTable(m_rows);
    else if (m_format != Format::Table)
        printRaw(m_isEmpty ? "[]\n" : m_format == Format::Json ? "\n]\n" : "");
}

void PointPrinter::printJson(const ScalarKey &key, const ScalarPoints &points)
{
    const auto jsonOf = [](double value) {
        return std::isfinite(value) ? numberBytes(value) : QByteArray('"' + numberBytes(value) + '"');
    };
    const auto quoted = [](const QString &name) { return QByteArray::fromStdString(Json(name).dump(-1, ' ', true)); };
    const QByteArray start = "\n  {\"run\": " + quoted(key.run) + ", \"tag\": " + quoted(key.tag) + ", \"step\": ";
    QByteArray text;
    for (const auto &[wallTime, step, value] : points)
        text += (std::exchange(m_isEmpty, false) ? '[' : ',') + start + QByteArray::number(step)
                + ", \"wallTime\": " + jsonOf(wallTime) + ", \"value\": " + jsonOf(value) + '}';
    printRaw(text);
}

void PointPrinter::printOther(const ScalarKey &key, const ScalarPoints &points)
{
    JsonArray array;
    for (const auto &[wallTime, step, value] : points) {
        if (m_format == Format::Yaml)
            array.push_back(Json{{"run", key.run},
                                 {"tag", key.tag},
                                 {"step", step},
                                 {"wallTime", scalarJson(wallTime)},
                                 {"value", scalarJson(value)}});
        else
            m_rows.append({key.run, key.tag, QString::number(step), scalarValueText(value, 7)});
    }
    if (m_format == Format::Yaml)
        printData(m_format, array);
    m_isEmpty = false;
}

} // namespace gpuperch::cli
