#include "widgets/window/clusterpicker.h"

#include "models/domain/names.h"
#include "models/workspace/workspace.h"
#include "widgets/look/controls.h"
#include "widgets/look/formdialog.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QFileDialog>
#include <QInputDialog>
#include <QLineEdit>

namespace gpuperch {
namespace {

// Contexts of managed clusters have long names, which the sidebar would cut short.
void widenPopup(QComboBox *box)
{
    box->view()->setMinimumWidth(std::min(box->view()->sizeHintForColumn(0) + 24, 640));
}

} // namespace

ClusterPicker::ClusterPicker(Workspace &workspace)
    : m_workspace(workspace), m_context(makeComboBox()), m_namespace(makeComboBox())
{
    setObjectName("picker");
    setProperty("role", u"card"_s);
    m_context->setObjectName("contextPicker");
    m_context->setAccessibleName(Tr::tr("Cluster"));
    m_namespace->setObjectName("namespacePicker");
    m_namespace->setAccessibleName(Tr::tr("Namespace"));
    for (QComboBox *box : {m_context, m_namespace})
        box->setFocusPolicy(Qt::TabFocus);
    fill(this, column({m_context, m_namespace}, 0), 3, 4);

    connect(m_context, &QComboBox::activated, this, &ClusterPicker::pickContext, Qt::QueuedConnection);
    connect(m_namespace, &QComboBox::activated, this, &ClusterPicker::pickNamespace, Qt::QueuedConnection);
    connect(&workspace, &Workspace::changed, this, &ClusterPicker::refresh);
    refresh();
}

void ClusterPicker::refresh()
{
    m_context->setPlaceholderText(m_workspace.contexts().isEmpty() ? Tr::tr("No cluster") : Tr::tr("Choose a cluster"));
    m_context->clear();
    // Of a name that is made of addresses, the hosts should be what fits.
    for (QString name : m_workspace.contexts())
        m_context->addItem(name.remove("http://"_L1).remove("https://"_L1));
    m_context->addItem(Tr::tr("Add a YARN cluster…"));
    m_context->setCurrentIndex(static_cast<int>(m_workspace.contexts().indexOf(m_workspace.context())));
    m_context->setToolTip(plainToolTip(m_workspace.context()));

    m_namespace->setVisible(m_workspace.cluster() && m_workspace.cluster()->namespaces());
    m_namespace->clear();
    m_namespace->addItem(Tr::tr("All namespaces"), u""_s);
    for (const QString &name : m_workspace.namespaces())
        m_namespace->addItem(name, name);
    m_namespace->addItem(Tr::tr("Other…"));
    m_namespace->setCurrentIndex(m_namespace->findData(m_workspace.nameSpace()));
    widenPopup(m_context);
    widenPopup(m_namespace);
}

void ClusterPicker::pickContext(int index)
{
    if (index < m_workspace.contexts().size()) {
        m_workspace.chooseContext(QString(m_workspace.contexts()[index]));
        return;
    }
    refresh();
    askForClusterAddress(m_workspace, this);
}

void ClusterPicker::pickNamespace(int index)
{
    if (const QVariant name = m_namespace->itemData(index); name.isValid()) {
        m_workspace.chooseNamespace(name.toString());
        return;
    }
    refresh();
    auto *dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(Tr::tr("Other namespace"));
    dialog->setLabelText(Tr::tr("The namespace's name, in lower-case letters, digits and hyphens:"));
    connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString &typed) {
        if (const QString name = toLabelName(typed); !name.isEmpty())
            m_workspace.chooseNamespace(name);
    });
    dialog->open();
}

void askForClusterAddress(Workspace &workspace, QWidget *parent)
{
    auto *dialog = new FormDialog(Tr::tr("Add a YARN cluster"),
                                  Tr::tr("With high availability, give every ResourceManager, separated by commas. On "
                                         "a cluster with Kerberos, run kinit first."),
                                  Tr::tr("Add"), parent->window());
    const QLineEdit *address = dialog->addText(Tr::tr("ResourceManager's address"), {}, u"http://rm.example:8088"_s);
    dialog->setAction(
        [&workspace, address](QObject *, const Callback<void> &done) { done(workspace.addCluster(address->text())); });
    dialog->open();
}

void askForKubeconfig(Workspace &workspace, QWidget *parent)
{
    auto *dialog = new QFileDialog(parent, Tr::tr("Open a kubeconfig"), QDir::homePath());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setFilter(dialog->filter() | QDir::Hidden);
    QObject::connect(dialog, &QFileDialog::fileSelected, &workspace, &Workspace::useFile);
    dialog->open();
}

} // namespace gpuperch
