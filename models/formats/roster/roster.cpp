#include "models/formats/roster/roster.h"

#include "models/formats/roster/csvrows.h"

#include <QFile>
#include <QHash>
#include <QRegularExpression>
#include <QStringDecoder>

namespace gpuperch {

namespace {

constexpr qsizetype maxRosterBytes = maxRosterMebibytes * 1024 * 1024;
// A student has a row for each section in some exports, and a gradebook has a column for each assignment.
constexpr qsizetype maxRosterRows = 5 * maxRosterStudents;
constexpr qsizetype maxRosterColumns = 256;
constexpr qsizetype maxRowsAboveHeadings = 50;
constexpr qsizetype maxStudentIdLength = 254;
constexpr qsizetype maxStudentNameLength = 200;

// Headings as headingKey() gives them. Of several that a roster has, the first here is used.
constexpr auto idHeadings = u"id username login loginid sisloginid email emailaddress mail studentid userid sisuserid "
                            u"idnumber";
constexpr auto fullNameHeadings = u"name fullname studentname student";
constexpr auto givenNameHeadings = u"firstname givenname first";
constexpr auto familyNameHeadings = u"lastname surname familyname last";

const QRegularExpression &letterOrDigit()
{
    static const QRegularExpression pattern(uR"([\p{L}\p{N}])"_s);
    return pattern;
}

QString headingKey(const QString &heading)
{
    static const QRegularExpression others(uR"([\p{Z}\p{Cf}_.:*#,-])"_s);
    return heading.left(100).toCaseFolded().remove(others);
}

/// Returns the ID in a cell, without what a keyboard or a spreadsheet has added. It is empty for a mere dash.
QString studentIdIn(const QString &cell)
{
    static const QRegularExpression additions(uR"(\p{Cf}|\A\d+\K\.0\z)"_s);
    const QString id = cell.normalized(QString::NormalizationForm_KC).remove(additions).trimmed();
    return id.contains(letterOrDigit()) ? id : QString();
}

/// A roster's rows, and what its columns hold.
struct RosterTable
{
    QStringList headings;
    QStringList keys;
    QList<CsvRow> rows; ///< Those below the headings.
    int unclosedQuoteAt = 0;
    bool isCut = false;

    [[nodiscard]] QList<qsizetype> columnsNamed(const char16_t *wanted) const
    {
        QList<qsizetype> columns;
        for (const QStringView key : QStringView(wanted).split(u' ')) {
            if (const qsizetype column = keys.indexOf(key); column >= 0)
                columns.append(column);
        }
        return columns;
    }

    [[nodiscard]] QString cellIn(const CsvRow &row, const char16_t *wanted) const
    {
        return row.cells.value(columnsNamed(wanted).value(0, -1));
    }

    [[nodiscard]] QString nameIn(const CsvRow &row) const
    {
        const QString joined = (cellIn(row, givenNameHeadings) + u' ' + cellIn(row, familyNameHeadings)).trimmed();
        const QString full = cellIn(row, fullNameHeadings);
        // Beside a column of surnames, "Name" holds the given names.
        const bool isGivenName = columnsNamed(givenNameHeadings).isEmpty() && !full.contains(joined);
        const QString name = full.isEmpty() ? joined : isGivenName ? QString(full + u' ' + joined) : full;
        return oneLine(name.simplified().normalized(QString::NormalizationForm_C), maxStudentNameLength);
    }

    /// Returns whether the row is no student's: one that Canvas adds, a note, a total, or the headings once more.
    [[nodiscard]] bool isFiller(const CsvRow &row, qsizetype idColumn) const
    {
        const QString name = headingKey(nameIn(row));
        const bool isOfCanvas = keys.contains(u"student") && keys.contains(u"section");
        const auto isBlank = [&row](qsizetype column) { return studentIdIn(row.cells.value(column)).isEmpty(); };
        if (isBlank(idColumn) && std::ranges::all_of(columnsNamed(idHeadings), isBlank))
            return !name.contains(letterOrDigit()) || name == u"pointspossible" || name == u"total";
        const bool isTotal = row.number == rows.last().number && row.cells.first() == u"Total";
        return row.cells == headings || isTotal || (isOfCanvas && (name == u"studenttest" || name == u"teststudent"));
    }
};

/// Takes as the headings the row, and the separator, with the most headings that mean something.
std::optional<RosterTable> rosterTableIn(const QByteArray &text, const QString &demandedColumn)
{
    std::optional<RosterTable> best;
    qsizetype bestScore = 0;
    for (const char separator : {',', ';', '\t', '|'}) {
        const CsvRows csv = readCsvRows(text, separator, maxRosterRows, maxRosterColumns);
        for (qsizetype index = 0; index < std::min(csv.rows.size(), maxRowsAboveHeadings); ++index) {
            RosterTable table{.headings = csv.rows[index].cells,
                              .unclosedQuoteAt = csv.unclosedQuoteAt,
                              .isCut = csv.rows.size() == maxRosterRows};
            std::ranges::transform(table.headings, std::back_inserter(table.keys), headingKey);
            qsizetype score = table.columnsNamed(idHeadings).size();
            score += !demandedColumn.isEmpty() && table.keys.contains(headingKey(demandedColumn)) ? 1 : 0;
            if (score == 0)
                continue;
            for (const char16_t *names : {fullNameHeadings, givenNameHeadings, familyNameHeadings})
                score += table.columnsNamed(names).size();
            if (score > bestScore) {
                table.rows = csv.rows.sliced(index + 1);
                best = table;
                bestScore = score;
            }
        }
    }
    return best;
}

Result<void> checkRosterRow(const RosterTable &table, const CsvRow &row, qsizetype idColumn)
{
    static const QRegularExpression rounded(uR"(\A\d([.,]\d+)?E\+\d+\z)"_s);
    static const QRegularExpression control(uR"(\p{Cc})"_s);
    const QString id = studentIdIn(row.cells.value(idColumn));
    const auto refuse = [&](const QString &cause) { return badInput(Tr::tr("Row %1: %2").arg(row.number).arg(cause)); };
    if (row.cells.size() > table.headings.size())
        return refuse(Tr::tr("It has more cells than there are headings. Give every column a heading, and put quotes "
                             "around a cell that has a comma in it."));
    if (id.isEmpty())
        return refuse(Tr::tr("“%1” has no ID under “%2”. Fill it in, remove the row, or choose another ID column.")
                          .arg(oneLine(row.cells.join(u' ').trimmed(), 60), table.headings[idColumn]));
    if (id.size() > maxStudentIdLength || id.contains(control))
        return refuse(Tr::tr("An ID is one line of at most %1 characters. Check the row's quotes, or shorten the ID.")
                          .arg(maxStudentIdLength));
    if (id.contains(rounded))
        return refuse(Tr::tr("A spreadsheet has rounded the ID to %1. Export the roster again, or format that column "
                             "as text.")
                          .arg(id));
    return {};
}

Result<QList<Student>> studentsIn(const RosterTable &table, qsizetype idColumn)
{
    QList<Student> students;
    QHash<QString, const CsvRow *> firstRows;
    const auto personIn = [&table](const CsvRow &row) {
        QStringList facts{table.nameIn(row)};
        for (const qsizetype column : table.columnsNamed(idHeadings))
            facts.append(studentIdIn(row.cells.value(column)));
        return facts.join(u'\n').toCaseFolded();
    };
    for (const CsvRow &row : table.rows) {
        if (table.isFiller(row, idColumn))
            continue;
        if (const Result<void> checked = checkRosterRow(table, row, idColumn); !checked)
            return failure(checked.error());
        const Student student{studentIdIn(row.cells[idColumn]), table.nameIn(row)};
        if (const CsvRow *first = firstRows.value(student.key()); !first) {
            firstRows.insert(student.key(), &row);
            students.append(student);
        } else if (personIn(*first) != personIn(row)) {
            return badInput(Tr::tr("Rows %1 and %2 give two students the ID “%3”. Give each their own, or choose "
                                   "another ID column.")
                                .arg(QString::number(first->number), QString::number(row.number), student.id));
        }
    }
    if (students.isEmpty())
        return badInput(Tr::tr("The roster has headings, but no students below them."));
    if (students.size() > maxRosterStudents || table.isCut)
        return badInput(Tr::tr("A roster can have at most %1 students. Split it, and add one part after another.")
                            .arg(maxRosterStudents));
    return students;
}

Result<Roster> rosterIn(const RosterTable &table, const IdChoice &choice)
{
    if (table.unclosedQuoteAt > 0)
        return badInput(
            Tr::tr("Row %1: A quote opens and never closes. Remove it, or add the other.").arg(table.unclosedQuoteAt));
    QList<qsizetype> columns = table.columnsNamed(idHeadings);
    const qsizetype firstColumn = columns.value(0, -1);
    // Moodle exports "ID number" whether or not the school uses it.
    columns.removeIf([&table](qsizetype column) {
        return std::ranges::all_of(table.rows,
                                   [column](const CsvRow &row) { return row.cells.value(column).isEmpty(); });
    });
    const auto columnOf = [&table](const QString &heading) {
        return heading.isEmpty() ? -1 : table.keys.indexOf(headingKey(heading));
    };
    const qsizetype column = !choice.demanded.isEmpty()    ? columnOf(choice.demanded)
                             : columnOf(choice.usual) >= 0 ? columnOf(choice.usual)
                                                           : columns.value(0, firstColumn);
    if (column < 0)
        return badInput(Tr::tr("The roster has no column “%1”. It has: %2.")
                            .arg(choice.demanded, oneLine(table.headings.join(u", "), 300)));
    if (!columns.contains(column))
        columns.append(column);
    return studentsIn(table, column).map([&](const QList<Student> &students) {
        Roster roster{students, table.headings[column]};
        for (const qsizetype each : std::as_const(columns))
            roster.idColumns.append(table.headings[each]);
        return roster;
    });
}

} // namespace

Result<Roster> parseRoster(const QByteArray &bytes, const IdChoice &choice)
{
    if (bytes.size() > maxRosterBytes)
        return badInput(Tr::tr("A roster can have at most %1 MiB. Keep only the columns of IDs and names.")
                            .arg(maxRosterMebibytes));
    QStringDecoder decode(QStringDecoder::encodingForData(bytes).value_or(QStringDecoder::Utf8));
    const QString text = decode(bytes);
    if (decode.hasError() || text.contains(QChar::Null))
        return badInput(Tr::tr("The roster is not Unicode text. In the spreadsheet, save it as “CSV UTF-8”."));
    const std::optional<RosterTable> table = rosterTableIn(text.toUtf8(), choice.demanded);
    if (!table)
        return badInput(Tr::tr(
            "The roster has no column for the students' IDs. Give one the heading id, username, login or email."));
    return rosterIn(*table, choice);
}

Result<QByteArray> readRosterFile(const QString &path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return badInput(Tr::tr("Cannot read the roster %1: %2.").arg(path, file.errorString()));
    return file.read(maxRosterBytes + 1);
}

} // namespace gpuperch
