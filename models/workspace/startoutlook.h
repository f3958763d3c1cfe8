#pragma once

#include "models/domain/cluster.h"
#include "models/rules/capacity/forecast.h"

namespace gpuperch {

class Occupancy;
class ShownCluster;

/// Tells whether the wizard's job would start now on one cluster, which need not be the wizard's own. It watches that
/// cluster while it lives, on the main thread.
class StartOutlook : public QObject
{
    Q_OBJECT

public:
    struct Verdict
    {
        std::optional<Forecast::Kind> kind; ///< Unset if there is no forecast.
        QString title;
        QString message;
    };

    /// The cluster must have a submitter.
    explicit StartOutlook(const ShownCluster &shown);

    [[nodiscard]] const std::shared_ptr<Cluster> &cluster() const { return m_cluster; }
    /// The first call for a namespace asks the cluster about it, and changed() signals the reply.
    [[nodiscard]] Verdict verdictOn(const JobSpec &spec);

signals:
    void changed();

private:
    void gatherFacts(const QString &nameSpace);

    // The cluster is declared first so that it outlives the request.
    const std::shared_ptr<Cluster> m_cluster;
    const std::shared_ptr<Occupancy> m_occupancy;
    std::optional<QString> m_factsNamespace;
    std::optional<Result<ClusterFacts>> m_facts;
    std::unique_ptr<QObject> m_request;
};

/// Returns the namespace that a job has when it moves to `target`. It keeps its own if the user chose that in place of
/// `suggested`, and the target has it too.
[[nodiscard]] QString namespaceOn(const ShownCluster &target, const QString &own, const QString &suggested);

} // namespace gpuperch
