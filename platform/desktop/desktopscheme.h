#pragma once

#include <QObject>

#include <functional>

namespace gpuperch {

/// Calls `onChange` soon and at each change of the desktop's colour scheme, if the desktop reports one.
void watchDesktopScheme(QObject *owner, std::function<void(bool isDark)> onChange);

} // namespace gpuperch
