#include "models/domain/extras.h"

namespace gpuperch {

QString ExtraFlag::name() const
{
    return QString::fromLatin1(names).section(u' ', 0, 0);
}

QStringList ExtraFlag::valuesIn(const Extras &extras) const
{
    if (const auto *text = std::get_if<QString Extras::*>(&member))
        return {extras.**text};
    const auto *list = std::get_if<QStringList Extras::*>(&member);
    return list ? extras.**list : QStringList();
}

} // namespace gpuperch
