#pragma once

#include "k8s/cache/watchgroup.h"
#include "models/domain/cluster.h"

namespace gpuperch::k8s {

class Cache;

/// Lists that are made afresh, on the worker thread, whenever something that they come from changes.
class KubeInventory final : public Inventory, public Capacity
{
public:
    KubeInventory(Cache &cache, QString context) : m_cache(cache), m_context(std::move(context)) {}

    void watchBoards(const JobScope &scope, QObject *owner, std::function<void(const Listing<Board> &)> show) override;
    void watchClaims(const JobScope &scope, QObject *owner, std::function<void(const Listing<Claim> &)> show) override;
    void watchFleet(const QString &nameSpace, QObject *owner, std::function<void(const FleetView &)> show) override;

private:
    Cache &m_cache;
    const QString m_context;
};

} // namespace gpuperch::k8s
