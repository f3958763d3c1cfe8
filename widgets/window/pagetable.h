#pragma once

#include "models/domain/accessreview.h"
#include "models/domain/job.h"
#include "models/storage/preferences.h"
#include "models/workspace/pagecounts.h"

#include <QObject>

namespace gpuperch {

class Cluster;
class Workspace;

/// Carries the pages' requests to the main window, which owns it.
class Navigator : public QObject
{
    Q_OBJECT

signals:
    void jobListRequested();
    void newJobRequested();
    /// Asks the window to go to the job list and select this job.
    void jobRequested(const gpuperch::JobRef &job);
    /// Asks the window to open this TensorBoard in a tab.
    void boardRequested(const gpuperch::JobRef &board);
    void linkRequested(const gpuperch::SavedLink &link);
};

/// A button of a page that needs no selection, which the command palette offers from any other page too.
struct PageCommand
{
    QString title;
    bool (*isSupportedBy)(Cluster &cluster);
};

/// One page of the main window. Its row in pageTypes() determines its button, its shortcut and its position.
struct PageType
{
    QString id; ///< The settings store this, so it never changes.
    QString title;
    QString icon;
    bool (*isSupportedBy)(Cluster &cluster);
    QWidget *(*create)(Workspace &workspace, Navigator &navigator);
    bool showsAllClusters = false; ///< If it is false, the window says which of several clusters the page shows.
    std::optional<UserAction> neededRight; ///< If set, the page is hidden from users who are sure to be refused this.
    QList<PageCommand> commands;
    QString (*badge)(const PageCounts::Figures &figures) = nullptr; ///< The text at the right of its button.
};

inline constexpr QLatin1StringView alertsPageId("alerts");
inline constexpr QLatin1StringView jobsPageId("jobs");
inline constexpr QLatin1StringView queuesPageId("queues");

/// Returns the pages in the order of the sidebar. The first is the job list, which the window falls back to.
[[nodiscard]] const QList<PageType> &pageTypes();
/// Returns the position in pageTypes() of the page with this ID, or of the job list if that page is not on offer.
[[nodiscard]] int pageIndexFor(const QString &id, Workspace &workspace);

} // namespace gpuperch
