#pragma once

#include "models/domain/classes.h"

namespace gpuperch {

inline constexpr qsizetype maxRosterStudents = 1000;
inline constexpr qsizetype maxRosterMebibytes = 5;

/// The students in a spreadsheet's or a learning platform's export (docs/classes.md).
struct Roster
{
    QList<Student> students; ///< In the file's order, each once.
    QString idColumn;        ///< The heading of the column that gave their IDs.
    QStringList idColumns;   ///< The headings of all that could have, the usual choice first.
};

/// Says which column gives the IDs. Headings match in any letter case.
struct IdChoice
{
    QString demanded; ///< Any heading. The roster must have it.
    QString usual;    ///< The column that the class was made from, which is used again if the roster has it.
};

[[nodiscard]] Result<Roster> parseRoster(const QByteArray &bytes, const IdChoice &choice = {});
/// Reads the file as far as the size limit, which parseRoster() then applies.
[[nodiscard]] Result<QByteArray> readRosterFile(const QString &path);

} // namespace gpuperch
