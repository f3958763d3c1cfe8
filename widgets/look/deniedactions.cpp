#include "widgets/look/deniedactions.h"

#include "widgets/look/controls.h"

#include <QAbstractScrollArea>
#include <QMenu>

namespace gpuperch {

void enableUnless(QAction *action, const QString &denial, bool isApplicable)
{
    action->setEnabled(isApplicable && denial.isEmpty());
    action->setStatusTip(denial);
    action->setToolTip(plainToolTip(denial));
}

QString denialReasonOf(const QAction *action)
{
    return action->statusTip();
}

QPushButton *makeActionButton(QAction *action, QLatin1StringView role)
{
    QPushButton *button = makeButton(action, role);
    const auto follow = [button, action] {
        button->setToolTip(plainToolTip(denialReasonOf(action)));
        button->setAccessibleDescription(denialReasonOf(action));
    };
    QObject::connect(action, &QAction::changed, button, follow);
    follow();
    return button;
}

void showDenialsInMenu(QAbstractScrollArea *table)
{
    table->setContextMenuPolicy(Qt::CustomContextMenu);
    QObject::connect(table, &QWidget::customContextMenuRequested, table, [table](const QPoint &place) {
        auto *menu = new QMenu(table);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->setToolTipsVisible(true);
        menu->addActions(table->actions());
        menu->popup(table->viewport()->mapToGlobal(place));
    });
}

} // namespace gpuperch
