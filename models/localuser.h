#pragma once

#include <QStringList>

namespace gpuperch {

/// The numeric IDs of whoever runs this program, as text. The one platform call in this library.
struct LocalUser
{
    QString user;
    QString group;
    QStringList otherGroups;

    [[nodiscard]] static LocalUser current();
};

} // namespace gpuperch
