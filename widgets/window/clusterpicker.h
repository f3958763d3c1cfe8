#pragma once

#include <QFrame>

class QComboBox;
class QPushButton;

namespace gpuperch {

class Workspace;

/// The context and namespace pickers. `workspace` must outlive them.
class ClusterPicker : public QFrame
{
    Q_OBJECT

public:
    explicit ClusterPicker(Workspace &workspace);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void listNamespaces();
    void refresh();
    void pickContext(int index);
    void pickNamespace(int index);

    Workspace &m_workspace;
    QComboBox *m_context;
    QComboBox *m_namespace;
    QPushButton *m_others;
};

/// Lets the user tick the clusters that are shown together.
void askForClusters(Workspace &workspace, QWidget *parent);
/// Lets the user browse for a kubeconfig, and makes the workspace use it.
void askForKubeconfig(Workspace &workspace, QWidget *parent);
void askForClusterAddress(Workspace &workspace, QWidget *parent);

} // namespace gpuperch
