#include "models/workspace/pagecounts.h"

#include "models/workspace/workspace.h"

namespace gpuperch {

namespace {

constexpr int mostJobsForInventory = 300;

} // namespace

PageCounts::PageCounts(Workspace &workspace) : m_workspace(workspace)
{
    connect(&workspace, &Workspace::changed, this, &PageCounts::follow);
    connect(&workspace, &Workspace::statusChanged, this, &PageCounts::follow);
    connect(&workspace, &Workspace::jobsChanged, this, &PageCounts::changed);
    follow();
}

PageCounts::Figures PageCounts::figures() const
{
    Figures figures{.boards = m_boards, .volumes = m_volumes};
    for (const ShownCluster *shown : m_workspace.shown()) {
        if (!shown->status().isComplete())
            continue;
        figures.jobs = figures.jobs.value_or(0) + shown->jobs().count(StateGroup::All);
        figures.waitingJobs = figures.waitingJobs.value_or(0) + shown->jobs().count(StateGroup::Waiting);
        figures.gpusInUse = figures.gpusInUse.value_or(0) + shown->jobs().gpusInUse();
    }
    return figures;
}

void PageCounts::follow()
{
    if (m_cluster != m_workspace.cluster() || m_namespace != m_workspace.nameSpace()) {
        m_watches.reset();
        m_cluster = m_workspace.cluster();
        m_namespace = m_workspace.nameSpace();
        m_boards = m_volumes = std::nullopt;
    }
    // The jobs come first. These two lists read them all once more, which a figure is worth only while they are few.
    if (!m_watches && m_cluster && m_cluster->inventory() && !m_namespace.isEmpty()
        && m_workspace.jobs().status().state == FeedStatus::Live
        && m_workspace.jobs().count(StateGroup::All) <= mostJobsForInventory) {
        m_watches = std::make_unique<QObject>();
        const auto countInto = [this](std::optional<qsizetype> &count, QObject *watch) {
            return [this, &count, watch](const auto &listing) {
                count = listing.status.isComplete() ? std::optional(listing.rows.size()) : std::nullopt;
                if (!count && listing.status.error && listing.status.error->kind == Error::Forbidden)
                    watch->deleteLater();
                emit changed();
            };
        };
        auto *boards = new QObject(m_watches.get());
        m_cluster->inventory()->watchBoards({m_namespace}, boards, countInto(m_boards, boards));
        auto *claims = new QObject(m_watches.get());
        m_cluster->inventory()->watchClaims({m_namespace}, claims, countInto(m_volumes, claims));
    }
    emit changed();
}

} // namespace gpuperch
