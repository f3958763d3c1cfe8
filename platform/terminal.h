#pragma once

#include "base/result.h"

#include <QObject>
#include <QSize>

class QSocketNotifier;

// The program's standard streams, and the terminal that they may be connected to.

namespace gpuperch {

/// Standard input, for as long as this lives. One at a time.
class Keyboard : public QObject
{
    Q_OBJECT

public:
    /// If it `isRaw`, a terminal gives each key as it is pressed.
    Keyboard(QObject *parent, bool isRaw);
    ~Keyboard() override;

    void setPaused(bool isPaused);

    /// In characters; invalid if there is no terminal.
    [[nodiscard]] static QSize terminalSize();

signals:
    void typed(const QByteArray &bytes);
    void ended();

private:
    QSocketNotifier *m_notifier;
    bool m_hasEnded = false;
};

/// Call first. A standard stream that was closed then refuses every write, and no socket or file gets its number.
void guardStandardStreams();
/// Writes all of it, however slow the reader is. Gives the system's reason if it cannot.
[[nodiscard]] std::optional<QString> writeToStandardOutput(const QByteArray &bytes);
/// A network file system may report a failed write only now.
[[nodiscard]] std::optional<QString> closeStandardOutput();

[[nodiscard]] bool inputIsTerminal();
[[nodiscard]] bool outputGoesToTerminal();
[[nodiscard]] bool errorsGoToTerminal();
} // namespace gpuperch
