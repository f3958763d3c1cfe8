#include "widgets/pages/listpage.h"

#include "models/workspace/workspace.h"
#include "widgets/look/controls.h"
#include "widgets/look/deniedactions.h"
#include "widgets/look/pagebar.h"

#include <QLineEdit>
#include <QStackedWidget>

namespace gpuperch {

ListPage::ListPage(Workspace &workspace, const QString &title, const QList<RowTable::Column> &columns)
    : m_workspace(workspace),
      m_table(new RowTable(columns)),
      m_feedNotice(new Notice),
      m_actionNotice(new Notice),
      m_placeholder(new Placeholder),
      m_list(new QStackedWidget)
{
    m_table->setAccessibleName(title);
    m_table->setSelectionMode(QTableView::SingleSelection);
    m_list->addWidget(m_table);
    m_list->addWidget(m_placeholder);
    QLineEdit *filter = makeFilterBox(Tr::tr("Filter"));
    m_toolbar = new PageBar({filter});
    QVBoxLayout *page = column({fill(new QWidget, column({m_toolbar, m_feedNotice, m_actionNotice}, 10), 16, 12)}, 0);
    page->addWidget(m_list, 1);
    fill(this, page);

    connect(filter, &QLineEdit::textChanged, m_table, &RowTable::setFilter);
    connect(m_table, &RowTable::selectedRowsChanged, this, &ListPage::refreshActions);
    connect(&workspace, &Workspace::changed, this, &ListPage::follow);
    connect(&workspace.permissions(), &PermissionCache::changed, this, [this] {
        refreshActions();
        showPlaceholder();
    });
}

ListPage::~ListPage()
{
    // The subclass is gone, and the table's end may change the selection.
    m_table->disconnect(this);
}

void ListPage::showRows(const QList<RowTable::Row> &rows, const FeedStatus &status)
{
    const bool wasEmpty = m_list->currentWidget() == m_placeholder;
    m_table->setRows(rows);
    // The buttons can mean only that row.
    if (wasEmpty && rows.size() == 1)
        m_table->selectRow(0);
    m_list->setCurrentWidget(rows.isEmpty() ? static_cast<QWidget *>(m_placeholder) : m_table);
    m_status = status;
    showPlaceholder();
    const Error error = status.error.value_or(Error());
    const bool warns = status.error && (status.isComplete() || !rows.isEmpty());
    m_feedNotice->present(
        {Tone::Waiting, warns ? Tr::tr("This list may be incomplete or out of date. %1").arg(error.message) : QString(),
         error.detail});
}

void ListPage::showPlaceholder()
{
    const Error error = m_status.error.value_or(Error());
    const QString title = error.kind == Error::Forbidden ? Tr::tr("Not permitted") : Tr::tr("Cannot reach the cluster");
    if (m_status.state == FeedStatus::Loading)
        m_placeholder->present({.title = Tr::tr("Loading"), .isBusy = true});
    else
        m_placeholder->present(m_status.isComplete() ? whenEmpty()
                                                     : Placeholder::Content{title, error.message, error.detail});
}

QAction *ListPage::addRowAction(const QString &title, const std::function<void()> &act, Button button)
{
    QAction *action = m_table->addAction(title);
    connect(action, &QAction::triggered, this, act);
    if (button == Button::Folding)
        m_toolbar->addFoldingButton(action);
    else if (button != Button::None)
        m_toolbar->addButton(makeActionButton(action, button == Button::Primary ? role::primary : ""_L1));
    return action;
}

void ListPage::tell(const Notice::Content &content)
{
    m_actionNotice->presentDismissible(content);
}

void ListPage::offer(QAction *action, bool isApplicable, UserAction needed, const QString &nameSpace) const
{
    enableUnless(action, isApplicable ? m_workspace.permissions().denialReason(needed, nameSpace) : QString(),
                 isApplicable);
}

void ListPage::takeOnActivation(QAction *action)
{
    connect(m_table, &RowTable::activated, this, [this, action] {
        if (const QString denial = denialReasonOf(action); !denial.isEmpty())
            tell({Tone::Bad, denial});
        action->trigger();
    });
}

Callback<void> ListPage::reportingFailure()
{
    return [this](const Result<void> &result) {
        tell(result ? Notice::Content() : Notice::Content{Tone::Bad, result.error().message, result.error().detail});
    };
}

void ListPage::showEvent(QShowEvent *event)
{
    QWidget::showEvent(event);
    follow();
}

void ListPage::follow()
{
    if (m_cluster == m_workspace.cluster() && m_namespace == m_workspace.nameSpace())
        return;
    m_requests = std::make_unique<QObject>();
    m_cluster = isVisible() ? m_workspace.cluster() : nullptr;
    m_namespace = m_workspace.nameSpace();
    m_table->setColumnShown(1, m_namespace.isEmpty());
    tell({});
    showRows({}, {});
    if (m_cluster && m_cluster->inventory())
        watch(m_namespace, m_requests.get());
    refreshActions();
}

} // namespace gpuperch
