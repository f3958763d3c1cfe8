#pragma once

#include "models/domain/job.h"

#include <QTableView>
#include <QTimer>

namespace gpuperch {

class JobReadings;
class JobTableModel;

/// The job list. While the user is scrolled down, the rows in view stay put whatever arrives above them. `model` and
/// `readings` must outlive it.
class JobTable : public QTableView
{
    Q_OBJECT

public:
    JobTable(JobTableModel &model, const JobReadings &readings);

    /// Returns up to `most` selected jobs. Pass a limit when calling at every update: the selection may be huge.
    [[nodiscard]] QList<JobPtr> selectedJobs(qsizetype most = INT_MAX) const;
    /// Returns the jobs on screen, or none while the table is hidden.
    [[nodiscard]] QList<JobPtr> visibleJobs() const;
    /// Returns the selected job if there is exactly one, and null otherwise.
    [[nodiscard]] JobPtr soleSelection() const;
    /// Selects the jobs. Does nothing, and returns false, unless all of them are shown.
    bool selectJobs(const QList<JobRef> &jobs);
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
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;

private:
    void rememberTopRows();
    void restoreTopRows();
    void placeClusterColumn();
    void fitColumns();
    void offerColumns();

    JobTableModel &m_model;
    QList<QPersistentModelIndex> m_topRows;
    QTimer m_ageTick;
    bool m_userSizedColumns = false;
    bool m_isFitting = false;
    bool m_isShown = false;
};

} // namespace gpuperch
