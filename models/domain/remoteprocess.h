#pragma once

#include "base/result.h"

#include <QObject>
#include <QSize>
#include <QStringList>

namespace gpuperch {

/// A command to run in a job.
struct Execution
{
    enum class Input { None, Stream, Terminal };

    QStringList command;
    Input input = Input::None;
    QString replica;   ///< Its name or title. Empty for the first that runs.
    QString container; ///< Empty for the main one.

    /// Returns a command that runs bash if the image has it, and otherwise sh.
    [[nodiscard]] static QStringList shell()
    {
        return {QStringLiteral("sh"), QStringLiteral("-c"),
                QStringLiteral("export TERM=xterm-256color; command -v bash >/dev/null && exec bash; exec sh")};
    }
};

/// The standard streams of a process in a job. Output is fetched only as fast as the connected slots return. It lives
/// on the main thread, as a child of the `owner` given to PodAccess.
class RemoteProcess : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    // Call write(), closeInput() and resize() only after started().
    virtual void write(const QByteArray &bytes) = 0;
    virtual void closeInput() = 0;
    virtual void resize(QSize characters) = 0;
    /// Holds the process's output back. What is already on its way still arrives.
    virtual void setPaused(bool isPaused) = 0;
    /// Returns true while much of what was written has yet to be sent.
    [[nodiscard]] virtual bool isCongested() const = 0;

signals:
    void started();
    void output(const QByteArray &bytes);
    void errorOutput(const QByteArray &bytes);
    /// Emitted last, with the exit status or the reason why there is none.
    void finished(const gpuperch::Result<int> &status);
};

} // namespace gpuperch
