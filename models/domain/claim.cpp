#include "models/domain/claim.h"

#include "base/text.h"

namespace gpuperch {

QString Claim::stateName() const
{
    return QStringList{u"Bound"_s, u"Waiting"_s, u"Pending"_s, u"Lost"_s, u"Deleting"_s}.at(state);
}

QStringList accessModeTitles()
{
    return {Tr::tr("One node"), Tr::tr("Many nodes"), Tr::tr("Many, read-only"), Tr::tr("One pod")};
}

} // namespace gpuperch
