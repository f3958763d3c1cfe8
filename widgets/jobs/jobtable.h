#pragma once

#include "models/domain/job.h"
#include "widgets/look/listtable.h"

namespace gpuperch {

class JobReadings;
class JobTableModel;
class Workspace;

/// The job list. While the user is scrolled down, the rows in view stay put whatever arrives above them. The arguments
/// of its constructor must outlive it.
class JobTable : public ListTable
{
    Q_OBJECT

public:
    JobTable(JobTableModel &model, const JobReadings &readings, Workspace &workspace);

    /// Returns up to `most` selected jobs, where a sweep's row stands for its runs and a replica's for its job. Pass a
    /// limit when calling at every update: the selection may be huge.
    [[nodiscard]] QList<JobPtr> selectedJobs(qsizetype most = INT_MAX) const;
    /// Returns the jobs that have a row of their own on screen, or none while the table is hidden.
    [[nodiscard]] QList<JobPtr> visibleJobs() const;
    /// Returns the selected job if there is exactly one, and null otherwise.
    [[nodiscard]] JobPtr soleSelection() const;
    /// Selects the jobs, and unfolds their sweeps for that. Returns false, and selects nothing, unless all are listed.
    bool selectJobs(const QList<JobRef> &jobs);
    /// Opens the sweeps of the selected runs, so that those stay selected when a new filter or order folds sweeps.
    void unfoldSelection();
    /// Returns the sort order, and the column layout if the user has arranged it, for restoreColumns().
    [[nodiscard]] QByteArray columnState() const;
    void restoreColumns(const QByteArray &state);
    void setShowsPlace(bool showsCluster, bool showsNamespace);
    /// Greys out the rows of these clusters.
    void setStaleContexts(const QStringList &contexts);

signals:
    /// Emitted when the selection, or a job in it, may have changed.
    void selectedJobsChanged();
    void visibleJobsChanged();

protected:
    [[nodiscard]] QList<ColumnWidth> columnWidths() const override;
    [[nodiscard]] QList<QStringList> textsOf(const QList<int> &rows, const QList<int> &columns) const override;

    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;

private:
    /// `rows` must be in ascending order.
    [[nodiscard]] QList<JobPtr> jobsIn(const QList<int> &rows, qsizetype most) const;
    void pinWholeSelection();
    /// Opens or closes the row if its arrow is at `position`, and returns whether it is.
    bool toggleAt(const QPoint &position);
    void rememberTopRows();
    void restoreTopRows();
    void placeClusterColumn();
    void offerColumns();

    JobTableModel &m_model;
    const JobReadings &m_readings;
    QList<QPersistentModelIndex> m_topRows;
    QTimer m_ageTick;
    bool m_isShown = false;
};

} // namespace gpuperch
