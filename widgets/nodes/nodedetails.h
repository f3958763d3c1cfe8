#pragma once

#include "models/rules/capacity/nodesummary.h"

#include <QWidget>

class QLabel;
class QVBoxLayout;

namespace gpuperch {

class RowTable;
class StatusDot;

/// Shows one node's problems, and beside them the jobs that run there or failed there lately.
class NodeDetails : public QWidget
{
    Q_OBJECT

public:
    NodeDetails();
    ~NodeDetails() override;

    /// A node without a name stands for no selection.
    void present(const NodeHealth &health, const NodeGpus &gpus);

signals:
    void jobRequested(const gpuperch::JobRef &job);

private:
    struct ProblemLine
    {
        QWidget *whole;
        StatusDot *dot;
        QLabel *title;
        QLabel *age;
        QLabel *message;
        QLabel *evidence;
    };

    void presentProblems(const QList<NodeProblem> &problems);
    void presentJobs(const NodeHealth &health, const NodeGpus &gpus);
    [[nodiscard]] JobPtr selectedJob() const;

    QLabel *m_title;
    QLabel *m_state;
    QVBoxLayout *m_problems;
    QList<ProblemLine> m_lines;
    RowTable *m_table;
    QLabel *m_noJobs;
    QAction *m_showJob;
    QList<JobPtr> m_jobs; ///< One for each row, which is null for a pod without a known job.
};

} // namespace gpuperch
