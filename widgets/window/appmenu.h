#pragma once

#include <QMenu>

namespace gpuperch {

class Workspace;

/// The menu of the gear button: clusters, appearance and help. `workspace` must outlive it.
class AppMenu : public QMenu
{
    Q_OBJECT

public:
    AppMenu(Workspace &workspace, QWidget *parent);

signals:
    void paletteRequested();
    void setupCheckRequested();
    void zoomRequested(int percent);

private:
    void showWall();
    void addClusterActions();
    void addAppearanceActions();
    void addZoomActions();
    void addHelpActions();

    Workspace &m_workspace;
};

} // namespace gpuperch
