#pragma once

#include "base/result.h"

#include <QObject>
#include <QSize>

#include <memory>

// The program's standard streams, and the terminal that they may be connected to.

namespace gpuperch {

/// Reads standard input on the main thread, until it or its parent is destroyed. Only one may exist at a time.
class StandardInput : public QObject
{
    Q_OBJECT

public:
    /// If `isRaw` is true, a terminal delivers each key as it is pressed.
    StandardInput(QObject *parent, bool isRaw);
    ~StandardInput() override;

    /// A read that has begun may still deliver its bytes.
    void setPaused(bool isPaused);

    /// Returns the size in characters, or an invalid size if there is no terminal.
    [[nodiscard]] static QSize terminalSize();

signals:
    void typed(const QByteArray &bytes);
    void ended();

private:
    struct Reader;
    const std::unique_ptr<Reader> m_reader;
};

/// Makes a closed standard stream refuse every write, so that no socket or file gets its number. Call it first.
void guardStandardStreams();
/// Writes all the bytes, however slow the reader is. Returns the system's reason on failure.
[[nodiscard]] std::optional<QString> writeToStandardOutput(const QByteArray &bytes);
/// Returns the system's reason on failure. A network file system may report a failed write only at this point.
[[nodiscard]] std::optional<QString> closeStandardOutput();

[[nodiscard]] bool inputIsTerminal();
[[nodiscard]] bool outputGoesToTerminal();
[[nodiscard]] bool errorsGoToTerminal();
} // namespace gpuperch
