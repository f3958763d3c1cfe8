#include "models/domain/nodes.h"

namespace gpuperch {

bool NodePod::needsConsent() const
{
    return fate != Stays && !isLeaving && (fate != Restarts || isInteractive || !scratchFolders.isEmpty());
}

QString NodePod::fateName() const
{
    return QStringList{u"Stays"_s, u"Restarts"_s, u"MayFail"_s, u"Fails"_s, u"Lost"_s}.at(fate);
}

Error noSuchNode(const QString &name)
{
    return {Error::NotFound, Tr::tr("There is no node %1. “gpuperch nodes” lists those with GPUs.").arg(name)};
}

} // namespace gpuperch
