#pragma once

#include <QObject>

#include <functional>

namespace gpuperch {

/// Tells whether the desktop is dark, soon and at each change, if it says so through its settings portal.
void watchDesktopScheme(QObject *owner, std::function<void(bool isDark)> onChange);

} // namespace gpuperch
