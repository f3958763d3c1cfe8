#include "app/cli/commandtable.h"
#include "app/cli/completion.h"
#include "base/filenames.h"
#include "base/logging.h"
#include "models/formats/flags/runaiwords.h"
#include "models/formats/flags/submitflags.h"
#include "platform/process.h"
#include "platform/terminal.h"

#include <QCoreApplication>
#include <QStandardPaths>

namespace gpuperch::cli {
namespace {

Result<Format> formatOf(const QCommandLineParser &parser)
{
    const QString name = parser.value(u"output"_s);
    const qsizetype index = QStringList{u"table"_s, u"json"_s, u"yaml"_s}.indexOf(name.toLower());
    if (index < 0)
        return badInput(Tr::tr("--output: “%1” is not a format. Use table, json or yaml.").arg(name));
    return static_cast<Format>(index);
}

void printHelp(const QCommandLineParser &parser, const Command *command)
{
    if (command) {
        printText(Tr::tr("Usage: gpuperch %1 %2\n%3\n").arg(command->name, command->usage, command->summary));
    } else {
        printText(Tr::tr("Usage: gpuperch [COMMAND] [OPTIONS]\nGPU jobs on a cluster. With no command, opens the "
                         "window.\n\nCommands:\n"));
        QList<QStringList> rows;
        for (const Command &each : allCommands())
            rows.append({"  "_L1 + each.name, each.summary});
        printTable(rows);
    }
    // Qt's own first line names the program by its path.
    printText(parser.helpText().section(u'\n', 1));
}

Result<QStringList> withRunaiCommandTranslated(const QStringList &commandLine)
{
    const QStringList command = commandIn(commandLine);
    if (!startsRunaiCommand(command.value(0)))
        return commandLine;
    return submitWordsFromRunai(command).map([&](const QStringList &words) {
        return commandLine.first(commandLine.size() - command.size()) + QStringList{u"submit"_s} + words;
    });
}

Result<void> run(const QStringList &commandLine, int &exitStatus)
{
    const qsizetype separator = std::ranges::find(commandLine, u"--"_s) - commandLine.begin();
    Result<RunWords> given = RunWords{commandLine.first(separator).mid(1), commandLine.mid(separator + 1)};

    const QList<Command> commands = allCommands();
    const QString name = commandIn(commandLine.first(separator)).value(0);
    const auto found = std::ranges::find(commands, name, &Command::name);
    const Command *command = found == commands.end() ? nullptr : &*found;
    if (!command && !name.isEmpty() && name != u"help")
        return badInput(Tr::tr("“%1” is not a command. “gpuperch --help” lists them.").arg(name));

    QCommandLineParser parser;
    if (command)
        parser.addOptions(command->options);
    parser.addOptions(commonOptions());
    const auto parse = [&](const RunWords &words) -> Result<RunWords> {
        const bool rewrites = command && command->takesJobFlags;
        if (parser.parse(commandLine.first(1)
                         + (rewrites ? inParserNotation(words.flags, separator < commandLine.size()) : words.flags)))
            return words;
        return badInput(Tr::tr("%1 See: %2").arg(parser.errorText(), u"gpuperch %1 --help"_s.arg(name).simplified()));
    };
    if (given = parse(*given); !given)
        return failure(given.error());
    if (parser.isSet(u"version"_s)) {
        printLine("gpuperch "_L1 + QCoreApplication::applicationVersion());
        return {};
    }
    if (parser.isSet(u"help"_s) || name == u"help") {
        printHelp(parser, command);
        return {};
    }
    if (!given->command.isEmpty() && !(command && command->takesWords))
        return badInput(Tr::tr("Only run, submit, clone, exec and ssh take words after --."));
    if (command && command->withDefaults) {
        if (given = command->withDefaults(parser, *given).and_then(parse); !given)
            return failure(given.error());
    }

    const Result<GlobalOptions> options = GlobalOptions::from(parser);
    const Result<Format> format = formatOf(parser);
    if (!options || !format)
        return failure(options ? format.error() : options.error());
    if (options->verbose)
        startLogging(LogOutput::MemoryAndStandardError);
    if (!command)
        return openWindow(*options);
    if (options->choosesSeveral() && !command->takesContexts) {
        return badInput(
            Tr::tr("%1 works on one cluster, so give it --context NAME. Only list, gpus, usage and wall take "
                   "--contexts and --all-contexts.")
                .arg(name));
    }
    Invocation invocation(parser, given->command, *options, *format);
    return command->run(invocation).map([&] { exitStatus = invocation.exitStatus; });
}

} // namespace

Result<void> openWindow(const GlobalOptions &options, QStringList arguments)
{
    const QString desktop =
        QStandardPaths::findExecutable(u"gpuperch-desktop"_s, {QCoreApplication::applicationDirPath()});
    if (desktop.isEmpty())
        return failure(
            {Error::Refused,
             Tr::tr(
                 "This installation has the command line only, and no window. “gpuperch --help” lists the commands.")});
    if (!hasDisplay())
        return failure(
            {Error::Refused,
             Tr::tr(
                 "There is no display to open the window on. “gpuperch --help” lists the commands that need none.")});
    for (const auto &[flag, value] : {std::pair{u"--kubeconfig="_s, options.kubeconfig},
                                      {u"--context="_s, options.context},
                                      {u"--namespace="_s, options.nameSpace},
                                      {u"--project="_s, options.project}}) {
        if (!value.isEmpty())
            arguments.append(flag + value);
    }
    if (!options.contexts.isEmpty())
        arguments.append("--contexts="_L1 + options.contexts.join(u','));
    if (options.allContexts)
        arguments.append(u"--all-contexts"_s);
    if (options.readOnly)
        arguments.append(u"--read-only"_s);
    if (options.verbose)
        arguments.append(u"--verbose"_s);
    return failure(replaceProcess(desktop, arguments));
}

} // namespace gpuperch::cli

int main(int argc, char *argv[])
{
    using namespace gpuperch;
    guardStandardStreams();
    nameApplication();
    // Copied first, because Qt takes arguments such as -qmljsdebugger for itself, even after "--".
    QStringList commandLine;
    std::transform(argv, argv + argc, std::back_inserter(commandLine),
                   [](const char *word) { return fileNameFrom(word); });
    int programOnly = 1;
    const QCoreApplication application(programOnly, argv);
    installTranslations();

    if (commandLine.value(1) == u"__complete") {
        commandLine.removeAt(1);
        cli::printCompletions(commandLine);
        return cli::finishOutput() ? 0 : 1;
    }
    int exitStatus = 0;
    const Result<void> result =
        cli::withRunaiCommandTranslated(commandLine).and_then([&exitStatus](const QStringList &words) {
            return cli::run(words, exitStatus);
        });
    const Result<void> written = cli::finishOutput();
    if (!result)
        cli::report(result.error());
    if (!written && (result || result.error() != written.error()))
        cli::report(written.error());
    if (!result)
        return cli::exitStatusOf(result.error());
    return written ? exitStatus : cli::exitStatusOf(written.error());
}
