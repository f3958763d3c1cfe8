#pragma once

#include <QStringList>

namespace gpuperch {

/// The user who runs this program, with the numeric IDs as text.
struct LocalUser
{
    QString user;
    QString group;
    QStringList otherGroups;
    QString name;

    [[nodiscard]] static LocalUser current();
};

} // namespace gpuperch
