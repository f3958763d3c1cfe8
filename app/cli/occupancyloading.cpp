#include "app/cli/occupancyloading.h"

namespace gpuperch::cli {

void loadOccupancyOf(const Connection &connection, Occupancy::Estimates estimates, QObject *owner,
                     const Callback<std::shared_ptr<Occupancy>> &done)
{
    if (!connection.cluster->capacity()) {
        done(failure({Error::Refused, Tr::tr("This kind of cluster does not tell its capacity.")}));
        return;
    }
    const auto occupancy = std::make_shared<Occupancy>(connection.cluster, connection.nameSpace, estimates);
    // The slot holds the occupancy until `owner` goes.
    QObject::connect(occupancy.get(), &Occupancy::changed, owner, [occupancy, done, hasReported = false]() mutable {
        const FeedStatus &status = occupancy->status();
        if (status.state != FeedStatus::Loading && !std::exchange(hasReported, true))
            done(status.isComplete() ? Result<std::shared_ptr<Occupancy>>(occupancy) : failure(*status.error));
    });
}

Result<std::shared_ptr<Occupancy>> loadOccupancy(Invocation &invocation, const Connection &connection,
                                                 Occupancy::Estimates estimates)
{
    return invocation.await<std::shared_ptr<Occupancy>>(std::bind_front(loadOccupancyOf, connection, estimates));
}

} // namespace gpuperch::cli
