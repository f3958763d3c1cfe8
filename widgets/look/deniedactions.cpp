#include "widgets/look/deniedactions.h"

#include "widgets/look/controls.h"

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

} // namespace gpuperch
