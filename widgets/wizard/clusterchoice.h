#pragma once

#include <QFrame>
#include <QTimer>

class QVBoxLayout;

namespace gpuperch {

class Draft;
class Workspace;

/// Says for each shown cluster whether the wizard's job would start there now, and offers to move the job. It is hidden
/// while one cluster is shown, and for a copy, which may need what only its original's cluster has. `workspace` must
/// outlive it.
class ClusterChoice : public QFrame
{
    Q_OBJECT

public:
    /// `draft` is on the cluster `context`, and began in `suggestedNamespace`.
    ClusterChoice(Workspace &workspace, Draft &draft, QString context, QString suggestedNamespace);

signals:
    void chosen(const QString &context);

private:
    class Line;

    void refreshSoon();
    void refresh();
    void followClusters();

    Workspace &m_workspace;
    Draft &m_draft;
    const QString m_context;
    const QString m_suggestedNamespace;
    QVBoxLayout *m_list;
    QWidget *m_scrollable;
    QList<Line *> m_lines;
    QTimer m_pause;
};

} // namespace gpuperch
