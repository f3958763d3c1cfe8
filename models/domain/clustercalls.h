#pragma once

#include "models/domain/cluster.h"

namespace gpuperch {

/// An `owner` for calls that may go on after whoever made them has turned to another cluster. It keeps their cluster
/// until they have been cancelled.
class ClusterCalls : public QObject
{
public:
    ClusterCalls(std::shared_ptr<Cluster> cluster, QObject *parent) : QObject(parent), m_cluster(std::move(cluster)) {}

    [[nodiscard]] QObject *owner() { return &m_owner; }

private:
    const std::shared_ptr<Cluster> m_cluster;
    QObject m_owner;
};

} // namespace gpuperch
