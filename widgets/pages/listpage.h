#pragma once

#include "models/domain/cluster.h"
#include "models/feeds/widewatch.h"
#include "widgets/look/placeholder.h"
#include "widgets/look/rowtable.h"

#include <QAction>
#include <QShowEvent>

class QHBoxLayout;
class QLineEdit;
class QStackedWidget;

namespace gpuperch {

class Workspace;

/// A page with one short, live list and its actions. It watches the cluster only from when it is first looked at.
/// The list's second column is the namespace.
class ListPage : public QWidget
{
    Q_OBJECT

public:
    ~ListPage() override;

protected:
    ListPage(Workspace &workspace, const QString &title, const QList<RowTable::Column> &columns);

    virtual void watch(const QString &nameSpace, QObject *owner) = 0;
    /// Enables and shows the actions.
    virtual void refreshActions() = 0;
    [[nodiscard]] virtual Placeholder::Content whenEmpty() const = 0;

    void showRows(const QList<RowTable::Row> &rows, const FeedStatus &status);
    /// In the context menu and, unless `look` is null, the toolbar.
    QAction *addRowAction(const QString &title, const std::function<void()> &act,
                          std::optional<QLatin1StringView> look = ""_L1);
    void tell(const Notice::Content &content);
    /// Enables the action if it `isApplicable` and the user may do the deed in `nameSpace`.
    void offer(QAction *action, bool isApplicable, UserAction needed, const QString &nameSpace) const;
    /// For a double click, which takes the action or says why it may not.
    void takeOnActivation(QAction *action);
    /// Tells of a failure only.
    [[nodiscard]] Callback<void> reportingFailure();

    [[nodiscard]] Workspace &workspace() const { return m_workspace; }
    /// The one whose rows are shown; null before the first look.
    [[nodiscard]] const std::shared_ptr<Cluster> &cluster() const { return m_cluster; }
    /// The owner for calls to that cluster.
    [[nodiscard]] QObject *requests() const { return m_requests.get(); }
    [[nodiscard]] RowTable *table() const { return m_table; }
    /// The position of the selected row, or -1.
    [[nodiscard]] qsizetype selection() const { return m_table->selectedPositions().value(0, -1); }

    void showEvent(QShowEvent *event) override;

private:
    void follow();

    Workspace &m_workspace;
    RowTable *m_table;
    QHBoxLayout *m_toolbar;
    Notice *m_feedNotice;
    Notice *m_actionNotice;
    Placeholder *m_placeholder;
    QStackedWidget *m_list;
    QString m_namespace;
    // In this order, so that the requests end before their cluster.
    std::shared_ptr<Cluster> m_cluster;
    std::unique_ptr<QObject> m_requests;
};

} // namespace gpuperch
