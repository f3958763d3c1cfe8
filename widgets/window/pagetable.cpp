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
    if constexpr (requires { &Page::jobListRequested; })
        QObject::connect(page, &Page::jobListRequested, &navigator, &Navigator::jobListRequested);
    if constexpr (requires { &Page::newJobRequested; })
        QObject::connect(page, &Page::newJobRequested, &navigator, &Navigator::newJobRequested);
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
    auto *page = new HistoryPage(workspace.history(), workspace.alerts());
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

using Figures = PageCounts::Figures;

template <auto figure>
QString countOf(const Figures &figures)
{
    return figures.*figure ? QLocale().toString(*(figures.*figure)) : QString();
}

QString gpusBadge(const Figures &figures)
{
    return figures.gpusInUse > 0 ? Tr::tr("%1 held").arg(QLocale().toString(*figures.gpusInUse, 'g', 9)) : QString();
}

QString queuesBadge(const Figures &figures)
{
    return figures.waitingJobs > 0 ? Tr::tr("%1 waiting").arg(QLocale().toString(*figures.waitingJobs)) : QString();
}

} // namespace

const QList<PageType> &pageTypes()
{
    static const QList<PageType> table{
        {.id = jobsPageId,
         .title = Tr::tr("Jobs"),
         .icon = u"list-task"_s,
         .isSupportedBy = needs<>,
         .create = createPage<JobsPage>,
         .showsAllClusters = true,
         .badge = countOf<&Figures::jobs>},
        {u"results"_s, Tr::tr("Results"), u"table"_s, needs<&Cluster::files>, createPage<ResultsPage>},
        {.id = u"gpus"_s,
         .title = Tr::tr("GPUs"),
         .icon = u"gpu-card"_s,
         .isSupportedBy = needs<&Cluster::capacity>,
         .create = createPage<GpusPage>,
         .showsAllClusters = true,
         .badge = gpusBadge},
        {.id = queuesPageId,
         .title = Tr::tr("Queues"),
         .icon = u"hourglass-split"_s,
         .isSupportedBy = needs<&Cluster::capacity, &Cluster::queues>,
         .create = createPage<QueuesPage>,
         .commands = {{Tr::tr("Set Quota…"), needs<&Cluster::quotaControl>}},
         .badge = queuesBadge},
        {u"nodes"_s, Tr::tr("Nodes"), u"hdd-rack"_s, needs<&Cluster::capacity, &Cluster::nodes>, createPage<NodesPage>},
        {.id = u"tensorboards"_s,
         .title = Tr::tr("TensorBoards"),
         .icon = u"graph-down"_s,
         .isSupportedBy = needs<&Cluster::inventory>,
         .create = createPage<BoardsPage>,
         .commands = {{Tr::tr("Add a URL…"), needs<>}},
         .badge = countOf<&Figures::boards>},
        {.id = u"volumes"_s,
         .title = Tr::tr("Volumes"),
         .icon = u"hdd"_s,
         .isSupportedBy = needs<&Cluster::inventory>,
         .create = createPage<VolumesPage>,
         .commands = {{Tr::tr("New Volume"), needs<&Cluster::claimControl>}},
         .badge = countOf<&Figures::volumes>},
        {u"usage"_s, Tr::tr("Usage"), u"bar-chart"_s, needs<>, createPage<UsagePage>},
        {.id = u"history"_s,
         .title = Tr::tr("History"),
         .icon = u"clock-history"_s,
         .isSupportedBy = needs<>,
         .create = createHistoryPage,
         .commands = {{Tr::tr("Clear History…"), needs<>}}},
        {alertsPageId, Tr::tr("Alerts"), u"bell"_s, needs<>, createPage<AlertsPage>, true},
        {.id = u"class"_s,
         .title = Tr::tr("Class"),
         .icon = u"mortarboard"_s,
         .isSupportedBy = needs<&Cluster::classes>,
         .create = createPage<ClassPage>,
         .neededRight = UserAction::TeachClass,
         .commands = {{Tr::tr("New Class…"), needs<&Cluster::classControl>}}},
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
