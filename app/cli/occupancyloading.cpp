#include "app/cli/occupancyloading.h"

namespace gpuperch::cli {

Result<std::shared_ptr<Occupancy>> loadOccupancy(Invocation &invocation, const Connection &connection)
{
    if (!connection.cluster->capacity())
        return failure({Error::Refused, Tr::tr("This kind of cluster does not tell its capacity.")});
    const auto occupancy = std::make_shared<Occupancy>(connection.cluster, connection.nameSpace);
    const auto start = [&occupancy](QObject *owner, const Callback<void> &done) {
        QObject::connect(occupancy.get(), &Occupancy::changed, owner, [&occupancy, done] {
            if (const FeedStatus &status = occupancy->status(); status.state != FeedStatus::Loading)
                done(status.isComplete() ? Result<void>() : failure(*status.error));
        });
    };
    return invocation.await<void>(start).map([&occupancy] { return occupancy; });
}

} // namespace gpuperch::cli
