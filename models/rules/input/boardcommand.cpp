#include "models/rules/input/boardcommand.h"

#include "base/shellwords.h"
#include "models/domain/bucket.h"

namespace gpuperch {
namespace {

bool isProgram(const QString &word)
{
    return word == "tensorboard"_L1 || word.endsWith("bin/tensorboard"_L1) || word == "tensorboard.main"_L1;
}

std::optional<QString> optionValue(const QStringList &words, const QString &option)
{
    for (qsizetype index = 0; index < words.size(); ++index) {
        if (words[index] == option)
            return words.value(index + 1);
        if (words[index].startsWith(option + u'='))
            return words[index].sliced(option.size() + 1);
    }
    return std::nullopt;
}

std::optional<BoardCommand> recogniseDirectly(const QStringList &words)
{
    const auto program = std::ranges::find_if(words, isProgram);
    // The word is also a common value, as in "train.py --report_to tensorboard --logdir runs".
    if (program == words.end() || (program != words.begin() && program[-1].startsWith("--"_L1) && program[-1] != u"--"))
        return std::nullopt;

    const QStringList options(program + 1, words.end());
    std::optional<QString> logDir = optionValue(options, u"--logdir"_s);
    if (!logDir)
        logDir = optionValue(options, u"--logdir_spec"_s);
    if (!logDir)
        return std::nullopt;

    BoardCommand command{.logDir = *logDir, .pathPrefix = optionValue(options, u"--path_prefix"_s).value_or(QString())};
    if (const quint16 port = optionValue(options, u"--port"_s).value_or(QString()).toUShort())
        command.port = port;
    command.isPublic = options.contains(u"--bind_all") || optionValue(options, u"--host"_s) == u"0.0.0.0";
    if (command.pathPrefix.endsWith(u'/'))
        command.pathPrefix.chop(1);
    if (!command.pathPrefix.startsWith(u'/'))
        command.pathPrefix.clear();
    return command;
}

} // namespace

std::optional<BoardCommand> BoardCommand::recognise(const QStringList &words)
{
    if (auto command = recogniseDirectly(words))
        return command;
    for (const QString &word : words) {
        if (!word.contains("tensorboard"_L1))
            continue;
        if (auto command = recogniseDirectly(splitShellWords(word).value_or(ShellWords()).words))
            return command;
    }
    return std::nullopt;
}

QStringList BoardCommand::words() const
{
    QStringList words{u"tensorboard"_s, u"--logdir"_s, logDir, u"--host"_s, isPublic ? u"0.0.0.0"_s : u"127.0.0.1"_s};
    // Without --port, TensorBoard moves silently when 6006 is busy.
    words << u"--port"_s << QString::number(port);
    if (!pathPrefix.isEmpty())
        words << u"--path_prefix"_s << pathPrefix;
    if (logDir.startsWith(u'/') || isBucketUrl(logDir))
        return words;
    // A list is --logdir_spec to 2.x, and --logdir to 1.14, which exits with 2 on a flag that it does not know.
    const QString script = uR"(shift; "$0" --logdir_spec "$@"; [ $? = 2 ] && exec "$0" --logdir "$@")"_s;
    return QStringList{u"sh"_s, u"-c"_s, script} + words;
}

} // namespace gpuperch
