#include "widgets/jobs/jobtable.h"

#include "models/feeds/jobreadings.h"
#include "models/tables/jobtablemodel.h"
#include "widgets/jobs/jobdelegate.h"
#include "widgets/look/celldelegate.h"

#include <QGuiApplication>
#include <QHeaderView>
#include <QLoggingCategory>
#include <QMenu>
#include <QResizeEvent>
#include <QScopedValueRollback>
#include <QScrollBar>

#include <set>

using namespace std::chrono_literals;

namespace gpuperch {
namespace {

// The benchmarks time a launch by it.
Q_LOGGING_CATEGORY(tableLog, "gpuperch.table", QtWarningMsg)

constexpr int anchorRows = 5;
constexpr char arrangedMark = 'a';
constexpr char fittedMark = 'f';

// Below these widths the reason needs the room, and the pane below has both.
constexpr int widthForImage = 1300;
constexpr int widthForNode = 1000;

} // namespace

JobTable::JobTable(JobTableModel &model, const JobReadings &readings) : m_model(model)
{
    setObjectName("jobTable");
    setAccessibleName(Tr::tr("Jobs"));
    setModel(&model);
    setItemDelegate(new JobDelegate(model, readings, this));
    setUpList(this);
    placeClusterColumn();
    horizontalHeader()->setSortIndicator(JobTableModel::Age, Qt::AscendingOrder);
    setSortingEnabled(true);

    connect(horizontalHeader(), &QHeaderView::sectionResized, this, [this] {
        m_userSizedColumns |= !m_isFitting && horizontalHeader()->underMouse() && QGuiApplication::mouseButtons();
    });
    connect(horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &QTableView::scrollToTop);
    connect(&model, &JobTableModel::layoutAboutToBeChanged, this, &JobTable::rememberTopRows);
    connect(&model, &JobTableModel::layoutChanged, this, &JobTable::restoreTopRows);
    connect(&model, &JobTableModel::layoutChanged, this, &JobTable::selectedJobsChanged);
    connect(&model, &JobTableModel::dataChanged, this, &JobTable::selectedJobsChanged);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &JobTable::selectedJobsChanged);
    const auto repaintColumn = [this](int column) {
        viewport()->update(columnViewportPosition(column), 0, columnWidth(column), height());
    };
    connect(&readings, &JobReadings::changed, this, [repaintColumn] {
        repaintColumn(JobTableModel::Loss);
        repaintColumn(JobTableModel::Message);
    });
    connect(&m_ageTick, &QTimer::timeout, this, [repaintColumn] { repaintColumn(JobTableModel::Age); });
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &JobTable::visibleJobsChanged);
    connect(&model, &JobTableModel::layoutChanged, this, &JobTable::visibleJobsChanged, Qt::QueuedConnection);
    connect(&model, &JobTableModel::dataChanged, this, &JobTable::visibleJobsChanged);
    m_ageTick.start(5s);
    offerColumns();
}

QList<JobPtr> JobTable::selectedJobs(qsizetype most) const
{
    std::set<int> rows;
    for (const QItemSelectionRange &range : selectionModel()->selection()) {
        for (int row = range.top(); range.isValid() && row <= range.bottom() && std::ssize(rows) < most; ++row)
            rows.insert(row);
    }
    QList<JobPtr> jobs;
    for (const int row : rows)
        jobs.append(m_model.jobAt(row));
    return jobs;
}

QList<JobPtr> JobTable::visibleJobs() const
{
    QList<JobPtr> jobs;
    for (int row = rowAt(0);
         m_isShown && row >= 0 && row < m_model.rowCount() && rowViewportPosition(row) < viewport()->height(); ++row)
        jobs.append(m_model.jobAt(row));
    return jobs;
}

JobPtr JobTable::soleSelection() const
{
    const QList<JobPtr> jobs = selectedJobs(2);
    return jobs.size() == 1 ? jobs.first() : nullptr;
}

bool JobTable::selectJobs(const QList<JobRef> &jobs)
{
    QItemSelection rows;
    for (const JobRef &job : jobs) {
        const QModelIndex index = m_model.index(m_model.rowOf(job.id, job.context), 0);
        if (!index.isValid())
            return false;
        rows.select(index, index);
    }
    selectionModel()->setCurrentIndex(rows.first().topLeft(), QItemSelectionModel::NoUpdate);
    selectionModel()->select(rows, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    return true;
}

QByteArray JobTable::columnState() const
{
    return (m_userSizedColumns ? arrangedMark : fittedMark) + horizontalHeader()->saveState();
}

void JobTable::restoreColumns(const QByteArray &state)
{
    if (horizontalHeader()->restoreState(state.mid(1))) {
        placeClusterColumn();
        m_userSizedColumns = state.startsWith(arrangedMark);
        m_model.sort(horizontalHeader()->sortIndicatorSection(), horizontalHeader()->sortIndicatorOrder());
    }
}

void JobTable::setShowsPlace(bool showsCluster, bool showsNamespace)
{
    setColumnHidden(JobTableModel::Context, !showsCluster);
    setColumnHidden(JobTableModel::Namespace, !showsNamespace);
    fitColumns();
}

void JobTable::setStaleContexts(const QStringList &contexts)
{
    if (static_cast<JobDelegate *>(itemDelegate())->setStaleContexts(contexts))
        viewport()->update();
}

void JobTable::paintEvent(QPaintEvent *event)
{
    QTableView::paintEvent(event);
    qCDebug(tableLog, "painted %d rows", m_model.rowCount());
}

void JobTable::resizeEvent(QResizeEvent *event)
{
    QTableView::resizeEvent(event);
    fitColumns();
    emit visibleJobsChanged();
}

// Also sent when the window is minimised and restored.
void JobTable::showEvent(QShowEvent *event)
{
    QTableView::showEvent(event);
    m_isShown = true;
    emit visibleJobsChanged();
}

void JobTable::hideEvent(QHideEvent *event)
{
    QTableView::hideEvent(event);
    m_isShown = false;
    emit visibleJobsChanged();
}

void JobTable::rememberTopRows()
{
    const int top = verticalScrollBar()->value();
    for (int offset = 0; top > 0 && offset < anchorRows; ++offset)
        m_topRows.append(m_model.index(top + offset, 0));
}

// Any one of them may have left, or moved far by changing; the median stays with those that did neither.
void JobTable::restoreTopRows()
{
    QList<int> tops;
    for (int offset = 0; offset < m_topRows.size(); ++offset) {
        if (m_topRows[offset].isValid())
            tops.append(m_topRows[offset].row() - offset);
    }
    m_topRows.clear();
    if (tops.isEmpty())
        return;
    std::ranges::sort(tops);
    updateGeometries();
    verticalScrollBar()->setValue(tops[tops.size() / 2]);
}

// As the header's own actions, so that they are its context menu and are in the command palette.
void JobTable::offerColumns()
{
    QHeaderView *header = horizontalHeader();
    header->setContextMenuPolicy(Qt::ActionsContextMenu);
    auto *sorting = new QMenu(Tr::tr("Sort By"), header);
    auto *showing = new QMenu(Tr::tr("Show the Column"), header);
    for (int column = 0; column < JobTableModel::ColumnCount; ++column) {
        const QString title = m_model.headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
        sorting->addAction(title, this, [=, this] { sortByColumn(column, Qt::AscendingOrder); });
        if (column <= JobTableModel::Namespace || column == JobTableModel::Context)
            continue;
        QAction *shown = showing->addAction(title, this, [=, this] {
            m_userSizedColumns = true;
            setColumnHidden(column, !isColumnHidden(column));
        });
        shown->setCheckable(true);
        connect(showing, &QMenu::aboutToShow, shown, [=, this] { shown->setChecked(!isColumnHidden(column)); });
    }
    header->addActions({sorting->menuAction(), showing->menuAction()});
    header->addAction(Tr::tr("Fit the Columns"), this, [this] {
        m_userSizedColumns = false;
        for (int column = JobTableModel::State; column <= JobTableModel::Age; ++column)
            showColumn(column);
        fitColumns();
    });
}

void JobTable::placeClusterColumn()
{
    horizontalHeader()->moveSection(horizontalHeader()->visualIndex(JobTableModel::Context), 1);
}

void JobTable::fitColumns()
{
    if (m_userSizedColumns)
        return;
    const QScopedValueRollback fitting(m_isFitting, true);
    const int room = width() - (isColumnHidden(JobTableModel::Context) ? 0 : 110);
    setColumnHidden(JobTableModel::Image, room < widthForImage);
    setColumnHidden(JobTableModel::Node, room < widthForNode + (isColumnHidden(JobTableModel::Namespace) ? 0 : 100));
    // In the order of JobTableModel::Column.
    shareWidth(
        this,
        {{150, 5}, {100, 1}, {100, 0}, {110, 12}, {72, 0}, {145, 0}, {100, 3}, {90, 1}, {94, 0}, {80, 0}, {110, 3}});
}

} // namespace gpuperch
