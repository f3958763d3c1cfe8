#include "widgets/window/welcomepage.h"

#include "models/workspace/workspace.h"
#include "widgets/look/controls.h"
#include "widgets/window/clusterpicker.h"

namespace gpuperch {
namespace {

QWidget *makeLogo()
{
    QLabel *logo = makeLabel();
    logo->setPixmap(icon(u"accent/gpu-card"_s).pixmap(64));
    return logo;
}

} // namespace

WelcomePage::WelcomePage(Workspace &workspace) : Placeholder(makeLogo()), m_workspace(workspace)
{
    connect(&workspace, &Workspace::changed, this, &WelcomePage::refresh);
    refresh();
}

void WelcomePage::refresh()
{
    const Offer demo{Tr::tr("Start the demo cluster"), [this] { m_workspace.startDemo(); }};
    const Offer browse{Tr::tr("Open a kubeconfig…"), [this] { askForKubeconfig(m_workspace, this); }};
    const Offer retry{Tr::tr("Try again"), [this] { m_workspace.retry(); }};
    const Offer check{Tr::tr("Check the set-up"), [this] { emit setupCheckRequested(); }};

    if (const std::optional<QString> &step = m_workspace.demoProgress()) {
        present({.title = Tr::tr("Starting the demo cluster"),
                 .message = *step,
                 .detail = Tr::tr("The first start downloads Kubernetes and TensorBoard, which takes a few minutes."),
                 .isBusy = true});
    } else if (const std::optional<Error> &problem = m_workspace.problem()) {
        present({Tr::tr("Cannot open the cluster"),
                 problem->message,
                 problem->detail,
                 {retry, check, browse, {Tr::tr("Start the demo"), demo.accept}}});
    } else if (!m_workspace.contexts().isEmpty()) {
        present({Tr::tr("Choose a cluster"), Tr::tr("Your kubeconfig does not say which cluster to use (it has no "
                                                    "current context). Pick one at the top left.")});
    } else {
        present({Tr::tr("Welcome to gpuperch"),
                 Tr::tr("There is no kubeconfig (a cluster's access file) on this computer yet. Try the demo, or open "
                        "the file that your cluster's admin gave you."),
                 Tr::tr("The demo is a real Kubernetes cluster that runs here, with example jobs and 8 pretend GPUs."),
                 {demo, browse, {Tr::tr("Add a YARN cluster…"), [this] { askForClusterAddress(m_workspace, this); }}}});
    }
}

} // namespace gpuperch
