#pragma once

#include "models/result.h"

#include <QObject>
#include <QSize>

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

/// Standard input, key by key if it is a terminal, for as long as this lives. One at a time.
class Keyboard : public QObject
{
    Q_OBJECT

public:
    explicit Keyboard(QObject *parent);
    ~Keyboard() override;

    /// In characters; invalid if there is no terminal.
    [[nodiscard]] static QSize terminalSize();

signals:
    void typed(const QByteArray &bytes);
    void ended();
};

[[nodiscard]] bool errorsGoToTerminal();
[[nodiscard]] bool hasDisplay();

/// Becomes `program`. Returns only if that fails.
[[nodiscard]] Error replaceProcess(const QString &program, const QStringList &arguments);

/// Must run before the QApplication is made.
void prepareForWebEngine();

} // namespace gpuperch
