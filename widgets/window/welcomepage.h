#pragma once

#include "widgets/look/placeholder.h"

namespace gpuperch {

class Workspace;

/// Replaces the job list while there is no cluster: on the first run, or when the kubeconfig is at fault. `workspace`
/// must outlive it.
class WelcomePage : public Placeholder
{
    Q_OBJECT

public:
    explicit WelcomePage(Workspace &workspace);

signals:
    void setupCheckRequested();

private:
    void refresh();

    Workspace &m_workspace;
};

} // namespace gpuperch
