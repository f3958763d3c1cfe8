#pragma once

#include "models/domain/remoteshell.h"

#include <QProcess>

namespace gpuperch::test {

/// Runs a pod's scripts with this computer's sh.
class LocalShell final : public RemoteShell
{
public:
    Result<QList<Result<void>>> runEach(const QList<Script> &scripts) override
    {
        QList<Result<void>> outcomes;
        for (const Script &script : scripts) {
            QByteArray output;
            outcomes.append(execute(script.text, {}, output));
            bytesRead += output.size();
            if (const Result<void> taken = output.isEmpty() ? Result<void>() : script.sink(output); !taken)
                return failure(taken.error());
        }
        return outcomes;
    }

    Result<void> feed(const QByteArray &script, const QByteArray &input) override
    {
        QByteArray output;
        return execute(script, input, output);
    }

    qint64 bytesRead = 0;

private:
    static Result<void> execute(const QByteArray &script, const QByteArray &input, QByteArray &output)
    {
        QProcess shell;
        shell.start("env", {"LC_ALL=C", "sh", "-c", "step() {\n" + QString::fromUtf8(script) + "\n}\nstep"});
        shell.write(input);
        shell.closeWriteChannel();
        shell.waitForFinished(-1);
        output = shell.readAllStandardOutput();
        return shell.exitCode() == 0 ? Result<void>() : failure({Error::Refused, shell.readAllStandardError()});
    }
};

} // namespace gpuperch::test
