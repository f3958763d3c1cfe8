#pragma once

#include "models/result.h"

#include <QObject>

// The programs' calls to the operating system, beyond what Qt offers.

namespace gpuperch {

/// Turns Ctrl+C and a request to terminate into a signal. One at a time.
class Interrupts : public QObject
{
    Q_OBJECT

public:
    Interrupts();
    ~Interrupts() override;

signals:
    void interrupted();
};

[[nodiscard]] bool hasDisplay();

/// Becomes `program`. Returns only if that fails.
[[nodiscard]] Error replaceProcess(const QString &program, const QStringList &arguments);

/// Must run before the QApplication is made.
void prepareForWebEngine();

} // namespace gpuperch
