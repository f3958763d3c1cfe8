#include "widgets/window/clusterpicker.h"

#include "models/domain/names.h"
#include "models/workspace/workspace.h"
#include "widgets/look/controls.h"
#include "widgets/look/formdialog.h"

#include <QAbstractItemView>
#include <QCheckBox>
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
    : m_workspace(workspace),
      m_context(makeComboBox()),
      m_namespace(makeComboBox()),
      m_others(makeButton(QString(), role::flat))
{
    setObjectName("picker");
    setProperty("role", u"card"_s);
    m_context->setObjectName("contextPicker");
    m_context->setAccessibleName(Tr::tr("Cluster"));
    m_namespace->setObjectName("namespacePicker");
    m_namespace->setAccessibleName(Tr::tr("Namespace"));
    m_namespace->setToolTip(Tr::tr("The namespace, which is the part of the cluster that belongs to one team"));
    for (QComboBox *box : {m_context, m_namespace})
        box->setFocusPolicy(Qt::TabFocus);
    fill(this, column({m_context, m_namespace, m_others}, 0), 3, 4);
    m_others->setObjectName("otherClusters");

    connect(m_context, &QComboBox::activated, this, &ClusterPicker::pickContext, Qt::QueuedConnection);
    connect(m_namespace, &QComboBox::activated, this, &ClusterPicker::pickNamespace, Qt::QueuedConnection);
    connect(m_others, &QPushButton::clicked, this, [this] { askForClusters(m_workspace, this); });
    connect(&workspace, &Workspace::changed, this, &ClusterPicker::refresh);
    m_namespace->view()->installEventFilter(this);
    refresh();
}

bool ClusterPicker::eventFilter(QObject *watched, QEvent *event)
{
    if (event->type() == QEvent::Show)
        m_workspace.current().refreshNamespaces();
    return QFrame::eventFilter(watched, event);
}

void ClusterPicker::refresh()
{
    m_context->setPlaceholderText(m_workspace.contexts().isEmpty() ? Tr::tr("No cluster") : Tr::tr("Choose a cluster"));
    m_context->clear();
    for (const QString &name : m_workspace.contexts())
        m_context->addItem(clusterTitleOf(name));
    m_context->addItem(Tr::tr("Add a YARN cluster…"));
    m_context->setCurrentIndex(static_cast<int>(m_workspace.contexts().indexOf(m_workspace.context())));
    m_context->setToolTip(plainToolTip(m_workspace.context()));

    m_namespace->setVisible(m_workspace.cluster() && m_workspace.cluster()->namespaces());
    listNamespaces();
    const qsizetype others = m_workspace.shown().size() - 1;
    m_others->setVisible(m_workspace.contexts().size() > 1);
    m_others->setText(others == 0   ? Tr::tr("Show several clusters…")
                      : others == 1 ? Tr::tr("With 1 more cluster…")
                                    : Tr::tr("With %1 more clusters…").arg(others));
    widenPopup(m_context);
}

// The list may be open, since opening it asks the cluster again.
void ClusterPicker::listNamespaces()
{
    QAbstractItemView *list = m_namespace->view();
    const QString highlighted = list->currentIndex().data().toString();
    m_namespace->clear();
    m_namespace->addItem(Tr::tr("All namespaces"), u""_s);
    for (const QString &name : m_workspace.namespaces())
        m_namespace->addItem(name, name);
    m_namespace->addItem(Tr::tr("Other…"));
    m_namespace->setCurrentIndex(m_namespace->findData(m_workspace.nameSpace()));
    widenPopup(m_namespace);
    if (list->isVisible()) {
        m_namespace->showPopup();
        list->setCurrentIndex(m_namespace->model()->index(m_namespace->findText(highlighted), 0));
    }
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

void askForClusters(Workspace &workspace, QWidget *parent)
{
    auto *dialog =
        new FormDialog(Tr::tr("Clusters to show"),
                       Tr::tr("The job list and the GPU page show them together, and New Job says where a job "
                              "would start. The other pages show one at a time."),
                       Tr::tr("Show"), parent->window());
    QList<std::pair<QString, QCheckBox *>> boxes;
    QVBoxLayout *list = column({}, 10);
    for (const QString &context : workspace.contexts()) {
        auto *box = new QCheckBox(withoutShortcut(oneLine(clusterTitleOf(context), 200)));
        box->setChecked(workspace.shownNamed(context) != nullptr);
        list->addWidget(box);
        boxes.append({context, box});
    }
    QWidget *content = fill(new QWidget, list, 0, 4);
    QWidget *scrollable = makeScrollable(content);
    scrollable->setFixedHeight(std::min(content->sizeHint().height() + 8, 320));
    dialog->addWidget(scrollable);
    dialog->setAction([&workspace, boxes](QObject *, const Callback<void> &done) {
        QStringList chosen;
        for (const auto &[context, box] : boxes) {
            if (box->isChecked())
                chosen.append(context);
        }
        if (chosen.isEmpty()) {
            done(badInput(Tr::tr("Tick at least one cluster.")));
            return;
        }
        workspace.showTogether(chosen);
        done({});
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
