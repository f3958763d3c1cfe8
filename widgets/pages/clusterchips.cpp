#include "widgets/pages/clusterchips.h"

#include "models/workspace/workspace.h"
#include "widgets/look/controls.h"

#include <QPainter>

namespace gpuperch {

namespace {

constexpr int chipGap = 8;
constexpr int widestChipName = 220;

QIcon dotIcon(Tone tone)
{
    QPixmap dot(48, 48);
    dot.fill(Qt::transparent);
    QPainter painter(&dot);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(Theme::current().tint(tone).text);
    painter.drawEllipse(4, 12, 24, 24);
    return dot;
}

} // namespace

ClusterChips::ClusterChips(const Workspace &workspace) : m_workspace(workspace)
{
    connect(&workspace, &Workspace::changed, this, &ClusterChips::refresh);
    connect(&workspace, &Workspace::statusChanged, this, &ClusterChips::refresh);
    refresh();
}

void ClusterChips::setChecked(const QString &context)
{
    m_checked = context;
    refresh();
}

void ClusterChips::resizeEvent(QResizeEvent *)
{
    layOut();
}

void ClusterChips::changeEvent(QEvent *event)
{
    if (event->type() == QEvent::StyleChange)
        QMetaObject::invokeMethod(this, &ClusterChips::refresh, Qt::QueuedConnection);
}

void ClusterChips::refresh()
{
    const QList<ShownCluster *> clusters = m_workspace.showsSeveral() ? m_workspace.shown() : QList<ShownCluster *>();
    while (m_chips.size() > clusters.size()) {
        m_chips.last()->hide();
        m_chips.takeLast()->deleteLater();
    }
    for (qsizetype index = m_chips.size(); index < clusters.size(); ++index) {
        QPushButton *chip = m_chips.emplace_back(makeButton(QString()));
        chip->setParent(this);
        chip->setCheckable(true);
        chip->show();
        connect(chip, &QPushButton::clicked, this, [this, index] {
            emit clicked(QString(m_workspace.shown().at(index)->context()));
            refresh();
        });
    }
    for (qsizetype index = 0; index < clusters.size(); ++index) {
        const ShownCluster &cluster = *clusters[index];
        const ShownCluster::Health health = cluster.health();
        const QString name = fontMetrics().elidedText(oneLine(cluster.title()), Qt::ElideMiddle, widestChipName);
        const QString note = health == ShownCluster::Health::Live ? cluster.nameSpace() : titleOf(health);
        QPushButton *chip = m_chips[index];
        chip->setText(withoutShortcut(note.isEmpty() ? name : name + u" · "_s + note));
        chip->setIcon(dotIcon(toneOf(health)));
        chip->setChecked(cluster.context() == m_checked);
        chip->setAccessibleName(cluster.title());
        chip->setAccessibleDescription(titleOf(health));
        chip->setToolTip(plainToolTip(cluster.context() + u'\n'
                                      + cluster.status().error.value_or(Error{.message = titleOf(health)}).message));
    }
    layOut();
}

void ClusterChips::layOut()
{
    QPoint next;
    int bottom = 0;
    for (QPushButton *chip : std::as_const(m_chips)) {
        const QSize size = chip->sizeHint();
        if (next.x() > 0 && next.x() + size.width() > width())
            next = {0, bottom + chipGap};
        chip->setGeometry({next, size});
        next.rx() += size.width() + chipGap;
        bottom = next.y() + size.height();
    }
    setFixedHeight(bottom);
}

Tone toneOf(ShownCluster::Health health)
{
    using enum ShownCluster::Health;
    return health == Live                      ? Tone::Good
           : health == Loading                 ? Tone::Neutral
           : health == Slow || health == Stale ? Tone::Waiting
                                               : Tone::Bad;
}

} // namespace gpuperch
