#pragma once

#include "app/cli/output.h"
#include "app/cli/terminaloutputfilter.h"
#include "models/domain/logstream.h"
#include "platform/terminal.h"

namespace gpuperch::cli {

/// Prints pieces as they come, with a prefix on each line. To a terminal, only colours and redrawing get through.
class LogPrinter
{
public:
    using Writer = void (*)(const QByteArray &);

    explicit LogPrinter(bool hasTimes, Writer write = printRaw) : m_hasTimes(hasTimes), m_write(write) {}

    void print(const QList<LogPiece> &pieces);
    /// Prints what the stream gives, after `label` if there is one, and notes why it waits. `done` is called when the
    /// stream ends or the output fails. The printer must outlive the stream.
    void follow(const LogStream *stream, const Callback<void> &done, const QString &label = {});

private:
    [[nodiscard]] QByteArray prefixOf(const LogPiece &piece) const;

    const bool m_hasTimes;
    const Writer m_write;
    const bool m_isTerminal = m_write == printRaw ? outputGoesToTerminal() : errorsGoToTerminal();
    TerminalOutputFilter m_harmless;
    QString m_source;
    bool m_isInLine = false;
};

} // namespace gpuperch::cli
