#pragma once

#include <QString>

class QAbstractScrollArea;
class QAction;
class QPushButton;

namespace gpuperch {

/// Disables the action while there is an `denial`, as from Permissions, and gives that as its tooltip.
void enableUnless(QAction *action, const QString &denial, bool isApplicable = true);
/// As last given to enableUnless().
[[nodiscard]] QString denialReasonOf(const QAction *action);
/// As makeButton(), with the action's obstacle as its tooltip.
[[nodiscard]] QPushButton *makeActionButton(QAction *action, QLatin1StringView role = {});
/// Gives the table a context menu of its actions, which unlike Qt's own shows their tooltips.
void showDenialsInMenu(QAbstractScrollArea *table);

} // namespace gpuperch
