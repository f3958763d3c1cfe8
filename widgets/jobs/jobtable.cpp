#include "widgets/jobs/jobtable.h"

#include "models/jobs/jobtablemodel.h"
#include "widgets/look/celldelegate.h"

#include <QGuiApplication>
#include <QHeaderView>
#include <QResizeEvent>
#include <QScopedValueRollback>
#include <QScrollBar>

using namespace std::chrono_literals;

namespace gpuperch {
namespace {

constexpr int anchorRows = 5;

/// Reads the typed rows, which is quicker than through the model's roles.
class JobDelegate : public CellDelegate
{
public:
    JobDelegate(const JobTableModel &model, QObject *parent) : CellDelegate(parent), m_model(model) {}

private:
    [[nodiscard]] Look lookOf(const QModelIndex &index) const override
    {
        const Job &job = *m_model.jobAt(index.row());
        switch (index.column()) {
        case JobTableModel::State:
            return {.pill = toneOf(job.progress)};
        case JobTableModel::Image: // Images share their registry and differ at the end.
            return {.isSecondary = true, .elision = Qt::ElideLeft};
        case JobTableModel::Gpus:
            return {.isSecondary = hasEnded(job.progress.state)};
        default:
            return {.isSecondary = index.column() == JobTableModel::Message};
        }
    }

    const JobTableModel &m_model;
};

} // namespace

JobTable::JobTable(JobTableModel &model) : m_model(model)
{
    setObjectName("jobTable");
    setAccessibleName(Tr::tr("Jobs"));
    setModel(&model);
    setItemDelegate(new JobDelegate(model, this));
    setUpList(this);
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
    connect(&m_ageTick, &QTimer::timeout, this, [this] {
        viewport()->update(columnViewportPosition(JobTableModel::Age), 0, columnWidth(JobTableModel::Age), height());
    });
    m_ageTick.start(5s);
}

QList<JobPtr> JobTable::selectedJobs() const
{
    QList<JobPtr> jobs;
    for (const QModelIndex &index : selectionModel()->selectedRows())
        jobs.append(m_model.jobAt(index.row()));
    return jobs;
}

// By ranges, because this runs at every update and all of a huge list may be selected.
JobPtr JobTable::soleSelection() const
{
    int row = -1;
    for (const QItemSelectionRange &range : selectionModel()->selection()) {
        if (!range.isValid())
            continue;
        if (range.height() > 1 || (row >= 0 && row != range.top()))
            return nullptr;
        row = range.top();
    }
    return row < 0 ? nullptr : m_model.jobAt(row);
}

bool JobTable::selectJob(const QString &id)
{
    const QModelIndex index = m_model.index(m_model.rowOf(id), 0);
    if (index.isValid())
        selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    return index.isValid();
}

void JobTable::setShowsNamespace(bool shown)
{
    setColumnHidden(JobTableModel::Namespace, !shown);
    fitColumns();
}

void JobTable::resizeEvent(QResizeEvent *event)
{
    QTableView::resizeEvent(event);
    fitColumns();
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

void JobTable::fitColumns()
{
    if (m_userSizedColumns)
        return;
    const QScopedValueRollback fitting(m_isFitting, true);
    // In the order of JobTableModel::Column.
    shareWidth(this, {{130, 3}, {100, 1}, {104, 0}, {110, 10}, {66, 0}, {100, 3}, {90, 1}, {94, 1}, {84, 0}});
}

} // namespace gpuperch
