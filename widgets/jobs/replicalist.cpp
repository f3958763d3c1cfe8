#include "widgets/jobs/replicalist.h"

#include "base/text.h"
#include "widgets/look/controls.h"

#include <QGridLayout>

namespace gpuperch {

namespace {

constexpr qsizetype maxReplicaLines = 24;

} // namespace

ReplicaList::ReplicaList() : m_lines(new QGridLayout)
{
    setProperty("role", u"card"_s);
    m_lines->setHorizontalSpacing(10);
    m_lines->setVerticalSpacing(5);
    m_lines->setColumnStretch(3, 1);
    fill(this, m_lines, 14, 10);
    hide();
}

void ReplicaList::setReplicas(const QList<Replica> &replicas)
{
    if (std::exchange(m_replicas, replicas) == replicas)
        return;
    while (const std::unique_ptr<QLayoutItem> item{m_lines->takeAt(0)})
        delete item->widget();
    QList<Replica> shown = replicas;
    // Where not all fit, those in trouble come first.
    if (shown.size() > maxReplicaLines)
        std::ranges::stable_partition(
            shown, [](const Replica &each) { return each.progress.reason != Reason::None && !each.isSuperseded; });
    int line = 0;
    for (const Replica &replica : shown.mid(0, maxReplicaLines)) {
        auto *dot = new StatusDot;
        dot->setTone(replica.isSuperseded ? Tone::Neutral : toneOf(replica.progress));
        const QString remark = replica.progress.message.isEmpty() ? replica.node : replica.progress.message;
        m_lines->addWidget(dot, line, 0);
        m_lines->addWidget(makeLabel(oneLine(replica.title, 32), role::strong), line, 1);
        m_lines->addWidget(makeLabel(nameOf(replica.progress.state)), line, 2);
        m_lines->addWidget(
            makeParagraph(replica.isSuperseded ? Tr::tr("An earlier attempt. %1").arg(remark) : remark, role::muted),
            line++, 3);
    }
    if (shown.size() > maxReplicaLines)
        m_lines->addWidget(makeLabel(Tr::tr("and %1 more").arg(shown.size() - maxReplicaLines), role::muted), line, 1,
                           1, 3);
    setVisible(replicas.size() > 1);
}

} // namespace gpuperch
