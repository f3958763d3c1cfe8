#include "models/domain/remoteshell.h"

#include "base/text.h"

namespace gpuperch {

Result<void> RemoteShell::run(const QByteArray &script, const Sink &sink)
{
    return runEach({{script, sink}}).and_then([](const QList<Result<void>> &outcomes) { return outcomes.first(); });
}

Result<QByteArray> RemoteShell::ask(const QByteArray &script)
{
    constexpr qsizetype maxBytes = 256 * 1024 * 1024;
    QByteArray answer;
    const Sink keep = [&answer](const QByteArray &bytes) -> Result<void> {
        if (answer.append(bytes).size() <= maxBytes)
            return {};
        return failure({Error::Incompatible, Tr::tr("The pod's answer is longer than 256 MiB. Ask for less at once.")});
    };
    return run(script, keep).map([&answer] { return answer; });
}

// Both GNU's dd and BusyBox's know these flags. Their tail -c reads a file from its start, or does not stop.
QByteArray readingScript(const QByteArray &path, qint64 offset, qint64 count)
{
    return "dd bs=256K iflag=skip_bytes,count_bytes status=none skip=" + QByteArray::number(offset)
           + " count=" + QByteArray::number(count) + " if=" + shellWord(path);
}

} // namespace gpuperch
