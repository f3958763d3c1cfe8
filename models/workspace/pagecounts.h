#pragma once

#include "models/domain/cluster.h"

namespace gpuperch {

class Workspace;

/// The figures beside the pages' names. They are those of the listed namespace, so that a window which is merely open
/// never watches the whole cluster for them. It lives on the main thread, and `workspace` must outlive it.
class PageCounts : public QObject
{
    Q_OBJECT

public:
    /// Each is unset while it is not known.
    struct Figures
    {
        std::optional<int> jobs;
        std::optional<int> waitingJobs;
        std::optional<double> gpusInUse;
        std::optional<qsizetype> boards;
        std::optional<qsizetype> volumes;
    };

    explicit PageCounts(Workspace &workspace);

    [[nodiscard]] Figures figures() const;

signals:
    void changed();

private:
    void follow();

    Workspace &m_workspace;
    QString m_namespace;
    std::optional<qsizetype> m_boards;
    std::optional<qsizetype> m_volumes;
    // The cluster is declared first so that it outlives the watches.
    std::shared_ptr<Cluster> m_cluster;
    std::unique_ptr<QObject> m_watches;
};

} // namespace gpuperch
