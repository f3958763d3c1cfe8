#pragma once

#include "models/domain/job.h"

#include <QTableView>
#include <QTimer>

namespace gpuperch {

class JobTableModel;
class LossFeed;

/// The job list. While the user is scrolled down, the rows in view stay put whatever arrives above them.
class JobTable : public QTableView
{
    Q_OBJECT

public:
    JobTable(JobTableModel &model, const LossFeed &losses);

    /// Give `most` where this runs at every update, since all of a huge list may be selected.
    [[nodiscard]] QList<JobPtr> selectedJobs(qsizetype most = INT_MAX) const;
    /// Those on screen; none while the table is not.
    [[nodiscard]] QList<JobPtr> visibleJobs() const;
    /// The selected job, if there is exactly one.
    [[nodiscard]] JobPtr soleSelection() const;
    /// Does nothing, and returns false, unless all of them are shown.
    bool selectJobs(const QStringList &ids);
    /// The order of the rows, and the columns if the user has arranged them.
    [[nodiscard]] QByteArray columnState() const;
    void restoreColumns(const QByteArray &state);
    void setShowsNamespace(bool shown);

signals:
    /// The selection, or a job in it, may have changed.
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
