#include "widgets/window/pagetable.h"

#include "models/workspace/workspace.h"
#include "widgets/alerts/alertspage.h"
#include "widgets/boards/boardspage.h"
#include "widgets/classes/classpage.h"
#include "widgets/gpus/gpuspage.h"
#include "widgets/history/historypage.h"
#include "widgets/jobs/jobspage.h"
#include "widgets/nodes/nodespage.h"
#include "widgets/queues/queuespage.h"
#include "widgets/results/resultspage.h"
#include "widgets/usage/usagepage.h"
#include "widgets/volumes/volumespage.h"

namespace gpuperch {

namespace {

/// Makes a `Page(Workspace &)`, and connects whichever of the Navigator's signals it has too.
template <typename Page>
QWidget *createPage(Workspace &workspace, Navigator &navigator)
{
    auto *page = new Page(workspace);
    if constexpr (requires { &Page::jobRequested; })
        QObject::connect(page, &Page::jobRequested, &navigator, &Navigator::jobRequested);
    if constexpr (requires { &Page::boardRequested; })
        QObject::connect(page, &Page::boardRequested, &navigator, &Navigator::boardRequested);
    if constexpr (requires { &Page::linkRequested; })
        QObject::connect(page, &Page::linkRequested, &navigator, &Navigator::linkRequested);
    return page;
}

QWidget *createHistoryPage(Workspace &workspace, Navigator &)
{
    auto *page = new HistoryPage(workspace.history());
    page->setContext(workspace.context());
    QObject::connect(&workspace, &Workspace::changed, page,
                     [page, &workspace] { page->setContext(workspace.context()); });
    return page;
}

/// Whether the cluster has all of the interfaces.
template <auto... interfaces>
bool needs([[maybe_unused]] Cluster &cluster)
{
    return ((cluster.*interfaces)() && ...);
}

} // namespace

const QList<PageType> &pageTypes()
{
    static const QList<PageType> table{
        {jobsPageId, Tr::tr("Jobs"), needs<>, createPage<JobsPage>, true},
        {u"results"_s, Tr::tr("Results"), needs<&Cluster::files>, createPage<ResultsPage>},
        {u"gpus"_s, Tr::tr("GPUs"), needs<&Cluster::capacity>, createPage<GpusPage>, true},
        {queuesPageId, Tr::tr("Queues"), needs<&Cluster::capacity, &Cluster::queues>, createPage<QueuesPage>},
        {u"nodes"_s, Tr::tr("Nodes"), needs<&Cluster::capacity, &Cluster::nodes>, createPage<NodesPage>},
        {u"tensorboards"_s, Tr::tr("TensorBoards"), needs<&Cluster::inventory>, createPage<BoardsPage>},
        {u"volumes"_s, Tr::tr("Volumes"), needs<&Cluster::inventory>, createPage<VolumesPage>},
        {u"usage"_s, Tr::tr("Usage"), needs<>, createPage<UsagePage>},
        {u"history"_s, Tr::tr("History"), needs<>, createHistoryPage},
        {alertsPageId, Tr::tr("Alerts"), needs<>, createPage<AlertsPage>, true},
        {u"class"_s, Tr::tr("Class"), needs<&Cluster::classes>, createPage<ClassPage>, false, UserAction::TeachClass},
    };
    return table;
}

int pageIndexFor(const QString &id, Workspace &workspace)
{
    const auto page = std::ranges::find(pageTypes(), id, &PageType::id);
    if (!workspace.cluster() || page == pageTypes().end() || !page->isSupportedBy(*workspace.cluster()))
        return 0;
    const bool isDenied =
        page->neededRight
        && !workspace.permissions().denialReason(*page->neededRight, workspace.homeNamespace()).isEmpty();
    return isDenied ? 0 : static_cast<int>(page - pageTypes().begin());
}

} // namespace gpuperch
