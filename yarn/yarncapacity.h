#pragma once

#include "base/json.h"
#include "models/domain/cluster.h"

namespace gpuperch::yarn {

class ApplicationFeed;
class RestClient;

/// Reports the nodes and the capacity scheduler's queues, joined with the applications. It works on the main thread.
/// The cluster owns it, its client and its feed.
class YarnCapacity final : public Capacity, public Queues
{
public:
    YarnCapacity(RestClient &client, ApplicationFeed &feed) : m_client(client), m_feed(feed) {}

    void watchFleet(const QString &nameSpace, QObject *owner, std::function<void(const FleetView &)> show) override;
    void watchQueues(const QString &nameSpace, QObject *owner, std::function<void(const QueueView &)> show) override;

private:
    /// Fetches `path` after each of the feed's rounds, so that the two agree. Keeps the last reply if a request fails.
    void follow(const QString &path, QObject *owner, const std::function<void(const Json &, const FeedStatus &)> &show);

    RestClient &m_client;
    ApplicationFeed &m_feed;
};

} // namespace gpuperch::yarn
