#pragma once

#include "models/cluster.h"

#include <QObject>

class QAction;

namespace gpuperch {

class JobTable;
class Workspace;

/// What can be done with the selected jobs. An action that the cluster lacks is hidden.
class JobActions : public QObject
{
    Q_OBJECT

public:
    JobActions(Workspace &workspace, JobTable &table);

    [[nodiscard]] QAction *connectAction() const { return m_connect; }
    [[nodiscard]] QAction *logDirAction() const { return m_logDir; }
    [[nodiscard]] QAction *deleteAction() const { return m_delete; }

signals:
    void boardRequested(const gpuperch::JobRef &job);
    void comparisonRequested(const QList<gpuperch::JobRef> &jobs);
    void failed(const gpuperch::Error &error);

private:
    void refresh();
    void connectToSelection();
    void compare(const QList<JobPtr> &jobs, qsizetype askedUpTo = 0);
    void changeLogDir();
    void askToDelete();
    void deleteInTurn(const std::shared_ptr<Cluster> &cluster, QList<JobRef> jobs);

    Workspace &m_workspace;
    JobTable &m_table;
    QAction *m_connect;
    QAction *m_logDir;
    QAction *m_delete;
};

} // namespace gpuperch
