#include "platform/desktop/desktopscheme.h"

#include <QGuiApplication>
#include <QStyleHints>

namespace gpuperch {

// This needs Qt 6.5, which is why Linux asks the settings portal instead.
void watchDesktopScheme(QObject *owner, std::function<void(bool)> onChange)
{
    const QStyleHints *hints = QGuiApplication::styleHints();
    const auto report = [hints, onChange = std::move(onChange)] {
        if (const Qt::ColorScheme scheme = hints->colorScheme(); scheme != Qt::ColorScheme::Unknown)
            onChange(scheme == Qt::ColorScheme::Dark);
    };
    QObject::connect(hints, &QStyleHints::colorSchemeChanged, owner, report);
    QMetaObject::invokeMethod(owner, report, Qt::QueuedConnection);
}

} // namespace gpuperch
