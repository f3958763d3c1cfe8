#include "widgets/jobs/jobtable.h"

#include "models/feeds/jobreadings.h"
#include "models/tables/jobtablemodel.h"
#include "models/workspace/workspace.h"
#include "widgets/jobs/jobdelegate.h"

#include <QHeaderView>
#include <QLoggingCategory>
#include <QMenu>
#include <QMouseEvent>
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

} // namespace

JobTable::JobTable(JobTableModel &model, const JobReadings &readings, Workspace &workspace)
    : m_model(model), m_readings(readings)
{
    setObjectName("jobTable");
    setAccessibleName(Tr::tr("Jobs"));
    // Before the selection model hears of it.
    connect(&model, &JobTableModel::layoutAboutToBeChanged, this, &JobTable::pinWholeSelection);
    setModel(&model);
    setItemDelegate(new JobDelegate(model, readings, workspace, this));
    placeClusterColumn();
    horizontalHeader()->setSortIndicator(JobTableModel::Age, Qt::AscendingOrder);
    connect(horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &JobTable::unfoldSelection);
    setSortingEnabled(true);

    connect(horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &QTableView::scrollToTop);
    connect(&model, &JobTableModel::layoutAboutToBeChanged, this, &JobTable::rememberTopRows);
    connect(&model, &JobTableModel::layoutChanged, this, &JobTable::restoreTopRows);
    connect(&model, &JobTableModel::layoutChanged, this, &JobTable::selectedJobsChanged);
    connect(&model, &JobTableModel::dataChanged, this, &JobTable::selectedJobsChanged);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &JobTable::selectedJobsChanged);
    const auto repaintColumn = [this](int column) {
        viewport()->update(columnViewportPosition(column), 0, columnWidth(column), height());
    };
    connect(&readings, &JobReadings::changed, this, [this, repaintColumn] {
        repaintColumn(JobTableModel::Loss);
        repaintColumn(JobTableModel::Message);
        fitColumnsSoon();
    });
    connect(&workspace, &Workspace::gpuModelsChanged, this, [this, repaintColumn] {
        repaintColumn(JobTableModel::Gpus);
        fitColumnsSoon();
    });
    connect(&m_ageTick, &QTimer::timeout, this, [repaintColumn] { repaintColumn(JobTableModel::Age); });
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &JobTable::visibleJobsChanged);
    connect(&model, &JobTableModel::layoutChanged, this, &JobTable::visibleJobsChanged, Qt::QueuedConnection);
    connect(&model, &JobTableModel::dataChanged, this, &JobTable::visibleJobsChanged);
    m_ageTick.start(5s);
    offerColumns();
}

QList<JobPtr> JobTable::jobsIn(const QList<int> &rows, qsizetype most) const
{
    QList<JobPtr> jobs;
    QSet<const Job *> taken;
    for (qsizetype index = 0; index < rows.size() && jobs.size() < most; ++index) {
        // Whoever has picked among a sweep's runs means those, and not all that its own row stands for.
        if (index + 1 < rows.size() && m_model.parentOf(rows[index + 1]) == rows[index])
            continue;
        for (const JobPtr &job : m_model.jobsAt(rows[index])) {
            if (jobs.size() < most && !taken.contains(job.get()))
                taken.insert(jobs.emplace_back(job).get());
        }
    }
    return jobs;
}

QList<JobPtr> JobTable::selectedJobs(qsizetype most) const
{
    std::set<int> rows;
    // The rows of a job's replicas are all one job, so only the others count towards the limit.
    qsizetype distinct = 0;
    for (const QItemSelectionRange &range : selectionModel()->selection()) {
        for (int row = range.top(); range.isValid() && row <= range.bottom() && distinct < most; ++row)
            distinct += rows.insert(row).second && m_model.parentOf(row) < 0 ? 1 : 0;
    }
    return jobsIn({rows.begin(), rows.end()}, most);
}

QList<JobPtr> JobTable::visibleJobs() const
{
    QList<JobPtr> jobs;
    for (int row = rowAt(0);
         m_isShown && row >= 0 && row < m_model.rowCount() && rowViewportPosition(row) < viewport()->height(); ++row) {
        if (m_model.isJob(row))
            jobs.append(m_model.shownAt(row));
    }
    return jobs;
}

JobPtr JobTable::soleSelection() const
{
    const QList<JobPtr> jobs = selectedJobs(2);
    return jobs.size() == 1 ? jobs.first() : nullptr;
}

bool JobTable::selectJobs(const QList<JobRef> &jobs)
{
    for (const JobRef &job : jobs)
        m_model.unfold(job.id, job.context);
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
    return (isArrangedByUser() ? arrangedMark : fittedMark) + horizontalHeader()->saveState();
}

void JobTable::restoreColumns(const QByteArray &state)
{
    if (horizontalHeader()->restoreState(state.mid(1))) {
        placeClusterColumn();
        setArrangedByUser(state.startsWith(arrangedMark));
        setShowsPlace(false, false);
        m_model.sort(horizontalHeader()->sortIndicatorSection(), horizontalHeader()->sortIndicatorOrder());
    }
}

void JobTable::setShowsPlace(bool showsCluster, bool showsNamespace)
{
    setColumnShown(JobTableModel::Context, showsCluster);
    setColumnShown(JobTableModel::Namespace, showsNamespace);
}

void JobTable::setStaleContexts(const QStringList &contexts)
{
    if (static_cast<JobDelegate *>(itemDelegate())->setStaleContexts(contexts))
        viewport()->update();
}

void JobTable::paintEvent(QPaintEvent *event)
{
    ListTable::paintEvent(event);
    qCDebug(tableLog, "painted %d rows", m_model.rowCount());
}

void JobTable::resizeEvent(QResizeEvent *event)
{
    ListTable::resizeEvent(event);
    // The pane that a click opens must not cover the row that was clicked.
    if (const int top = rowViewportPosition(currentIndex().row());
        currentIndex().isValid() && top >= 0 && top < event->oldSize().height() && height() < event->oldSize().height())
        scrollTo(currentIndex());
    emit visibleJobsChanged();
}

// Also sent when the window is minimised and restored.
void JobTable::showEvent(QShowEvent *event)
{
    ListTable::showEvent(event);
    m_isShown = true;
    emit visibleJobsChanged();
}

void JobTable::hideEvent(QHideEvent *event)
{
    ListTable::hideEvent(event);
    m_isShown = false;
    emit visibleJobsChanged();
}

void JobTable::keyPressEvent(QKeyEvent *event)
{
    const int row = currentIndex().row();
    const bool opens = event->key() == Qt::Key_Right;
    if (row < 0 || (!opens && event->key() != Qt::Key_Left))
        ListTable::keyPressEvent(event);
    else if (!opens && m_model.parentOf(row) >= 0)
        selectRow(m_model.parentOf(row));
    else if (m_model.foldOf(row) != JobTableModel::Fold::None)
        m_model.setOpen(row, opens);
    else
        horizontalScrollBar()->triggerAction(opens ? QScrollBar::SliderSingleStepAdd : QScrollBar::SliderSingleStepSub);
}

void JobTable::mousePressEvent(QMouseEvent *event)
{
    if (event->button() != Qt::LeftButton || !toggleAt(event->pos()))
        ListTable::mousePressEvent(event);
}

void JobTable::mouseDoubleClickEvent(QMouseEvent *event)
{
    if (event->button() != Qt::LeftButton || !toggleAt(event->pos()))
        ListTable::mouseDoubleClickEvent(event);
}

bool JobTable::toggleAt(const QPoint &position)
{
    const QModelIndex index = indexAt(position);
    const JobTableModel::Fold fold =
        index.column() == JobTableModel::Name ? m_model.foldOf(index.row()) : JobTableModel::Fold::None;
    if (fold == JobTableModel::Fold::None || !JobDelegate::arrowAreaOf(visualRect(index)).contains(position))
        return false;
    m_model.setOpen(index.row(), fold == JobTableModel::Fold::Closed);
    return true;
}

// QItemSelectionModel takes a fresh selection of all rows to mean whichever rows there are after a change of layout.
// Adding nothing to it makes it follow the jobs, like any other.
void JobTable::pinWholeSelection()
{
    if (const QItemSelection selected = selectionModel()->selection();
        selected.size() == 1 && selected.first().height() == m_model.rowCount())
        selectionModel()->select(QItemSelection(), QItemSelectionModel::Select);
}

void JobTable::unfoldSelection()
{
    constexpr int mostUnfolded = 100;
    QList<JobPtr> runs;
    for (const QItemSelectionRange &range : selectionModel()->selection()) {
        for (int row = range.top(); range.isValid() && row <= range.bottom() && runs.size() < mostUnfolded; ++row)
            runs.append(m_model.shownAt(row));
    }
    for (const JobPtr &run : std::as_const(runs))
        m_model.unfold(run->id, run->context);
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

// As the header's own action, so that it is in its context menu and in the command palette.
void JobTable::offerColumns()
{
    auto *showing = new QMenu(Tr::tr("Show the Column"), horizontalHeader());
    for (int column = JobTableModel::State; column <= JobTableModel::Age; ++column) {
        const QString title = m_model.headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
        QAction *shown = showing->addAction(title, this, [=, this] {
            setArrangedByUser(true);
            setColumnHidden(column, !isColumnHidden(column));
        });
        shown->setCheckable(true);
        connect(showing, &QMenu::aboutToShow, shown, [=, this] { shown->setChecked(!isColumnHidden(column)); });
    }
    horizontalHeader()->addAction(showing->menuAction());
}

void JobTable::placeClusterColumn()
{
    horizontalHeader()->moveSection(horizontalHeader()->visualIndex(JobTableModel::Context), 1);
}

QList<ListTable::ColumnWidth> JobTable::columnWidths() const
{
    // In the order of JobTableModel::Column.
    return {{130, 3},    {96, 1},    {90, 0},     {100, 8},   {60, 0}, {56, 0},
            {190, 2, 1}, {96, 1, 3}, {110, 1, 2}, {76, 0, 4}, {90, 1}};
}

// A folded sweep gives its runs, which is what somebody wants in a spreadsheet.
QList<QStringList> JobTable::textsOf(const QList<int> &rows, const QList<int> &columns) const
{
    QList<QStringList> texts;
    for (const JobPtr &job : jobsIn(rows, INT_MAX)) {
        QStringList &cells = texts.emplace_back();
        for (const int column : columns) {
            const LossCurve *curve = column == JobTableModel::Loss ? m_readings.curveOf(*job) : nullptr;
            cells.append(curve ? QString::number(curve->latestValue)
                         : column == JobTableModel::Gpus
                             ? job->gpusText()
                             : JobSortFilter::cellText(*job, static_cast<JobTableModel::Column>(column)));
        }
    }
    return texts;
}

} // namespace gpuperch
