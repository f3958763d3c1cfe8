#pragma once

#include "base/json.h"
#include "models/domain/cluster.h"

namespace gpuperch::yarn {

class ApplicationFeed;
class RestClient;

/// The nodes and the capacity scheduler's queues, joined with the applications.
class YarnCapacity final : public Capacity, public Queues
{
public:
    YarnCapacity(RestClient &client, ApplicationFeed &feed) : m_client(client), m_feed(feed) {}

    void watchFleet(const QString &nameSpace, QObject *owner, std::function<void(const FleetView &)> show) override;
    void watchQueues(const QString &nameSpace, QObject *owner, std::function<void(const QueueView &)> show) override;

private:
    /// Asks for `path` after each of the feed's rounds, so that the two agree. It keeps the last reply through a fault.
    void follow(const QString &path, QObject *owner, const std::function<void(const Json &, const FeedStatus &)> &show);

    RestClient &m_client;
    ApplicationFeed &m_feed;
};

} // namespace gpuperch::yarn
