#pragma once

#include "models/jobs/job.h"

#include <QTableView>
#include <QTimer>

namespace gpuperch {

class JobTableModel;

/// The job list. While the user is scrolled down, the rows in view stay put whatever arrives above them.
class JobTable : public QTableView
{
    Q_OBJECT

public:
    explicit JobTable(JobTableModel &model);

    [[nodiscard]] QList<JobPtr> selectedJobs() const;
    /// The selected job, if there is exactly one.
    [[nodiscard]] JobPtr soleSelection() const;
    /// Returns false if the job is not shown.
    bool selectJob(const QString &id);
    void setShowsNamespace(bool shown);

signals:
    /// The selection, or a job in it, may have changed.
    void selectedJobsChanged();

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void rememberTopRows();
    void restoreTopRows();
    void fitColumns();

    JobTableModel &m_model;
    QList<QPersistentModelIndex> m_topRows;
    QTimer m_ageTick;
    bool m_userSizedColumns = false;
    bool m_isFitting = false;
};

} // namespace gpuperch
