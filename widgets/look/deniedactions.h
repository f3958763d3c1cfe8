#pragma once

#include <QString>

class QAction;
class QPushButton;

namespace gpuperch {

/// Enables the action if `isApplicable` is true and `denial`, a reason from Permissions, is empty. The reason becomes
/// its tooltip.
void enableUnless(QAction *action, const QString &denial, bool isApplicable = true);
/// Returns the denial reason that was last passed to enableUnless().
[[nodiscard]] QString denialReasonOf(const QAction *action);
/// Works like makeButton(), and shows the action's denial reason as the button's tooltip.
[[nodiscard]] QPushButton *makeActionButton(QAction *action, QLatin1StringView role = {});

} // namespace gpuperch
