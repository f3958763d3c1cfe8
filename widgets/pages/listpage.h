#pragma once

#include "models/domain/cluster.h"
#include "models/feeds/allnamespaceswatch.h"
#include "widgets/look/placeholder.h"
#include "widgets/look/rowtable.h"

#include <QAction>
#include <QShowEvent>

class QLineEdit;
class QStackedWidget;

namespace gpuperch {

class PageBar;
class Workspace;

/// The base of pages with one short, live list and its actions. It starts watching the cluster when it is first shown.
/// The list's second column is the namespace. `workspace` must outlive it.
class ListPage : public QWidget
{
    Q_OBJECT

public:
    ~ListPage() override;

protected:
    enum class Button { None, Folding, Fixed, Primary };

    ListPage(Workspace &workspace, const QString &title, const QList<RowTable::Column> &columns);

    virtual void watch(const QString &nameSpace, QObject *owner) = 0;
    /// Enables and shows the actions.
    virtual void refreshActions() = 0;
    [[nodiscard]] virtual Placeholder::Content whenEmpty() = 0;

    void showRows(const QList<RowTable::Row> &rows, const FeedStatus &status);
    /// Adds an action to the context menu, and a button for it to the PageBar.
    QAction *addRowAction(const QString &title, const std::function<void()> &act, Button button = Button::Folding);
    void tell(const Notice::Content &content);
    /// Enables the action if `isApplicable` is true and the user is permitted `needed` in `nameSpace`.
    void offer(QAction *action, bool isApplicable, UserAction needed, const QString &nameSpace) const;
    /// Makes a double click on a row trigger the action, or show why it is denied.
    void takeOnActivation(QAction *action);
    /// Returns a callback that shows a failure and ignores success.
    [[nodiscard]] Callback<void> reportingFailure();

    [[nodiscard]] Workspace &workspace() const { return m_workspace; }
    /// Returns the cluster whose rows are shown, or null before the page is first shown.
    [[nodiscard]] const std::shared_ptr<Cluster> &cluster() const { return m_cluster; }
    /// Returns the `owner` to use for calls to cluster().
    [[nodiscard]] QObject *requests() const { return m_requests.get(); }
    [[nodiscard]] RowTable *table() const { return m_table; }
    /// Returns the position of the selected row, or -1.
    [[nodiscard]] qsizetype selection() const { return m_table->selectedPositions().value(0, -1); }

    void showEvent(QShowEvent *event) override;

private:
    void follow();
    void showPlaceholder();

    Workspace &m_workspace;
    RowTable *m_table;
    PageBar *m_toolbar = nullptr;
    Notice *m_feedNotice;
    Notice *m_actionNotice;
    Placeholder *m_placeholder;
    QStackedWidget *m_list;
    FeedStatus m_status;
    QString m_namespace;
    // The cluster is declared first so that it outlives the requests.
    std::shared_ptr<Cluster> m_cluster;
    std::unique_ptr<QObject> m_requests;
};

} // namespace gpuperch
