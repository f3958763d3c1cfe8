#include "models/domain/quotacontrol.h"

namespace gpuperch {

QString GpuLimit::title() const
{
    if (kind == Queue::Quota)
        return Tr::tr("the quota %1/%2").arg(nameSpace, name);
    if (kind == Queue::Kai)
        return Tr::tr("the KAI queue %1").arg(name);
    return Tr::tr("the cluster queue %1 (flavor %2)").arg(name, flavor);
}

} // namespace gpuperch
