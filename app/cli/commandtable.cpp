#include "app/cli/commandtable.h"

namespace gpuperch::cli {

QList<Command> allCommands()
{
    return {demoCommand(),     runCommand(),         waitCommand(),      resultsCommand(),     metricsCommand(),
            diffCommand(),     listCommand(),        describeCommand(),  submitCommand(),      cloneCommand(),
            templateCommand(), logsCommand(),        eventsCommand(),    manifestCommand(),    execCommand(),
            bashCommand(),     sshCommand(),         sshConfigCommand(), suspendCommand(),     stopCommand(),
            resumeCommand(),   deleteCommand(),      historyCommand(),   gpusCommand(),        queuesCommand(),
            quotaCommand(),    nodesCommand(),       usageCommand(),     tensorboardCommand(), shareCommand(),
            connectCommand(),  portForwardCommand(), copyCommand(),      lsCommand(),          rmCommand(),
            classCommand(),    doctorCommand(),      monitorCommand(),   wallCommand()};
}

QList<QCommandLineOption> commonOptions()
{
    return GlobalOptions::options()
           + QList<QCommandLineOption>{
               {{u"o"_s, u"output"_s}, Tr::tr("table (the default), json or yaml."), u"FORMAT"_s, u"table"_s},
               {{u"h"_s, u"help"_s}, Tr::tr("Show this help.")},
               {u"version"_s, Tr::tr("Show the version.")},
           };
}

QStringList commandIn(const QStringList &arguments)
{
    QCommandLineParser parser;
    parser.addOptions(commonOptions());
    parser.setOptionsAfterPositionalArgumentsMode(QCommandLineParser::ParseAsPositionalArguments);
    // An unknown option is reported by the full parse.
    parser.parse(arguments);
    return parser.positionalArguments();
}

} // namespace gpuperch::cli
