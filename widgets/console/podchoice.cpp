#include "widgets/console/podchoice.h"

#include "widgets/look/controls.h"

#include <QComboBox>

namespace gpuperch {
namespace {

struct ChoiceItems
{
    QStringList labels;
    QStringList values;

    void add(const QString &label, const QString &value)
    {
        if (values.contains(value))
            return;
        labels.append(label);
        values.append(value);
    }
};

void offerItems(QComboBox *box, ChoiceItems items, const QString &chosen)
{
    if (!chosen.isEmpty())
        items.add(chosen, chosen);
    // Items that stay the same are kept, so that an update does not disturb an open list.
    bool isSame = box->count() == items.values.size();
    for (int index = 0; isSame && index < box->count(); ++index)
        isSame = box->itemData(index) == items.values[index] && box->itemText(index) == items.labels[index];
    if (!isSame) {
        box->clear();
        for (qsizetype index = 0; index < items.values.size(); ++index)
            box->addItem(items.labels[index], items.values[index]);
    }
    box->setCurrentIndex(qMax(0, box->findData(chosen)));
    box->setVisible(box->count() > 1);
}

} // namespace

PodChoice::PodChoice(Purpose purpose) : m_purpose(purpose), m_pods(makeComboBox()), m_containers(makeComboBox())
{
    m_pods->setAccessibleName(Tr::tr("Pod"));
    m_containers->setAccessibleName(Tr::tr("Container"));
    for (QComboBox *box : {m_pods, m_containers}) {
        box->setToolTip(box->accessibleName());
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        box->setMinimumWidth(80);
        box->setMaximumWidth(200);
    }
    fill(this, row({m_pods, m_containers}, 6));
    connect(m_pods, &QComboBox::activated, this, &PodChoice::choosePod);
    connect(m_containers, &QComboBox::activated, this, &PodChoice::chosen);
    hide();
}

void PodChoice::present(const JobPtr &job, const Choice &choice)
{
    m_job = job;
    QList<Replica> replicas = job ? job->replicas : QList<Replica>();
    if (m_purpose == Purpose::Shell)
        replicas.removeIf([](const Replica &replica) { return replica.progress.state != JobState::Running; });

    ChoiceItems pods;
    for (const Replica &replica : std::as_const(replicas))
        pods.add(replica.title, replica.title);
    if (m_purpose == Purpose::Log && (pods.values.size() > 1 || !choice.replica.isEmpty())) {
        pods.labels.prepend(Tr::tr("All pods"));
        pods.values.prepend({});
    } else if (m_purpose == Purpose::Log) {
        pods = {};
    }
    offerItems(m_pods, pods, choice.replica);

    const QString title = m_pods->currentData().toString();
    ChoiceItems containers;
    for (const Replica &replica : std::as_const(replicas)) {
        if (!title.isEmpty() && replica.title != title)
            continue;
        for (const Container &container : replica.containers) {
            if (&container == &replica.containers.first())
                containers.add(container.name, {});
            else if (m_purpose == Purpose::Log || (container.hasStarted && !container.hasEnded))
                containers.add(container.isInit ? Tr::tr("%1 (init)").arg(container.name) : container.name,
                               container.name);
        }
    }
    offerItems(m_containers, containers, choice.container);
    setVisible(m_pods->count() > 1 || m_containers->count() > 1);
}

PodChoice::Choice PodChoice::choice() const
{
    return {m_pods->currentData().toString(), m_containers->currentData().toString()};
}

void PodChoice::choosePod()
{
    // The container stays chosen only if this pod has one of that name.
    const Choice wanted = choice();
    present(m_job, {wanted.replica, {}});
    m_containers->setCurrentIndex(qMax(0, m_containers->findData(wanted.container)));
    emit chosen();
}

} // namespace gpuperch
