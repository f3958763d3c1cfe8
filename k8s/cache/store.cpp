#include "k8s/cache/store.h"

namespace gpuperch::k8s {

void StoreBase::setStatus(const FeedStatus &status)
{
    if (std::exchange(m_status, status) != status)
        emit statusChanged();
}

FeedStatus combinedStatus(std::initializer_list<const StoreBase *> sources)
{
    for (const FeedStatus::State state : {FeedStatus::Unavailable, FeedStatus::Loading, FeedStatus::Stale}) {
        for (const StoreBase *source : sources) {
            if (source->status().state == state)
                return source->status();
        }
    }
    return {FeedStatus::Live};
}

} // namespace gpuperch::k8s
