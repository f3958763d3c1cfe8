#pragma once

#include "base/result.h"
#include "base/shellwords.h"

#include <QList>

namespace gpuperch {

/// An `sh` in a container, with `cat`, `dd`, `find` and `stat`. Its calls block, so it is used only in the work that is
/// given to FileSession::call(). A script is the body of a shell function; quote its words with shellWord().
class RemoteShell
{
public:
    using Sink = std::function<Result<void>(const QByteArray &)>;

    struct Script
    {
        QByteArray text;
        Sink sink; ///< Receives its output, cut anywhere.
    };

    virtual ~RemoteShell() = default;

    /// Runs the scripts in turn, with one round trip for all, and returns the outcome of each. A script that fails
    /// gives Error::Refused with its error output. The whole fails if a sink does, or if the connection is lost.
    [[nodiscard]] virtual Result<QList<Result<void>>> runEach(const QList<Script> &scripts) = 0;
    /// Runs a script that reads `input`.
    [[nodiscard]] virtual Result<void> feed(const QByteArray &script, const QByteArray &input) = 0;

    [[nodiscard]] Result<void> run(const QByteArray &script, const Sink &sink);
    /// Returns a script's output, which may be up to 256 MiB.
    [[nodiscard]] Result<QByteArray> ask(const QByteArray &script);
};

/// Returns a script that prints `count` bytes of a file from `offset` on, or as many of them as there are.
[[nodiscard]] QByteArray readingScript(const QByteArray &path, qint64 offset, qint64 count);

} // namespace gpuperch
