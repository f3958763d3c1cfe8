#pragma once

#include <QFrame>

class QComboBox;

namespace gpuperch {

class Workspace;

/// The context and namespace pickers. `workspace` must outlive them.
class ClusterPicker : public QFrame
{
    Q_OBJECT

public:
    explicit ClusterPicker(Workspace &workspace);

private:
    void refresh();
    void pickContext(int index);
    void pickNamespace(int index);

    Workspace &m_workspace;
    QComboBox *m_context;
    QComboBox *m_namespace;
};

/// Lets the user browse for a kubeconfig, and makes the workspace use it.
void askForKubeconfig(Workspace &workspace, QWidget *parent);
void askForClusterAddress(Workspace &workspace, QWidget *parent);

} // namespace gpuperch
