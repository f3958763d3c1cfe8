#include "app/cli/completion.h"

#include "app/cli/commandtable.h"
#include "models/feeds/jobstore.h"

#include <QTimer>

namespace gpuperch::cli {

namespace {

constexpr std::chrono::seconds completionPatience(3);

/// Words, with their descriptions.
using Choices = QMap<QString, QString>;

Choices choicesFrom(const QStringList &words)
{
    Choices choices;
    for (const QString &word : words)
        choices.insert(word, {});
    return choices;
}

QString spellingOf(const QString &optionName)
{
    return (optionName.size() == 1 ? "-"_L1 : "--"_L1) + optionName;
}

/// Returns what a command's first argument can be, or nullopt if its arguments are jobs.
std::optional<QStringList> verbsOf(const QString &command)
{
    static const QHash<QString, QString> verbs{{u"class"_s, u"create status end"_s},
                                               {u"demo"_s, u"up reset down project"_s},
                                               {u"list"_s, u"jobs runs volumes tensorboards"_s},
                                               {u"nodes"_s, u"cordon uncordon drain"_s},
                                               {u"quota"_s, u"set"_s},
                                               {u"template"_s, u"list save delete"_s}};
    if (verbs.contains(command))
        return verbs[command].split(u' ');
    const bool takesNoJob =
        u"run submit cp ls rm gpus queues usage monitor doctor wall"_s.split(u' ').contains(command);
    return takesNoJob ? std::optional(QStringList()) : std::nullopt;
}

Choices askCluster(Invocation &invocation,
                   const std::function<void(const Connection &, QObject *, Callback<Choices>)> &ask)
{
    // A shell waits for this, so a login or a cluster that is slow gives no choices.
    QTimer::singleShot(completionPatience, qApp, [] { std::_Exit(EXIT_SUCCESS); });
    const auto start = [&](const Connection &connection) {
        return invocation.await<Choices>(
            [&](QObject *owner, const Callback<Choices> &done) { ask(connection, owner, done); });
    };
    return invocation.connect().and_then(start).value_or(Choices());
}

void askForJobs(const Connection &connection, QObject *owner, const Callback<Choices> &done)
{
    listJobs(connection.cluster->jobs(), {connection.nameSpace}, owner, [done](const Result<Listing<JobPtr>> &jobs) {
        Choices choices;
        for (const JobPtr &job : jobs ? jobs->rows : QList<JobPtr>()) {
            choices.insert(job->name, nameOf(job->progress.state));
            if (!job->sweep.isEmpty())
                choices.insert("sweep/"_L1 + job->sweep, Tr::tr("All its runs"));
        }
        done(choices);
    });
}

void askForNamespaces(const Connection &connection, QObject *owner, const Callback<Choices> &done)
{
    if (Namespaces *namespaces = connection.cluster->namespaces())
        namespaces->list(owner, [done](const Result<QStringList> &names) { done(names.map(choicesFrom)); });
    else
        done({});
}

Choices choicesFor(QStringList before, const QString &typed)
{
    const QList<Command> commands = allCommands();
    const auto command = std::ranges::find(commands, commandIn(before).value(0), &Command::name);
    const QList<QCommandLineOption> options =
        (command == commands.end() ? QList<QCommandLineOption>() : command->options) + commonOptions();
    Choices flags;
    QString awaitingValue;
    for (const QCommandLineOption &option : options) {
        for (const QString &name : option.names()) {
            if (!option.flags().testFlag(QCommandLineOption::HiddenFromHelp))
                flags.insert(spellingOf(name), option.description());
            if (!option.valueName().isEmpty() && before.last() == spellingOf(name))
                awaitingValue = option.names().last();
        }
    }
    if (awaitingValue.isEmpty() && typed.startsWith(u'-'))
        return flags;
    if (awaitingValue == u"output")
        return choicesFrom({u"table"_s, u"json"_s, u"yaml"_s});
    if (awaitingValue.isEmpty() && command == commands.end()) {
        Choices names;
        for (const Command &each : commands)
            names.insert(each.name, each.summary);
        return names;
    }

    QCommandLineParser parser;
    parser.addOptions(options);
    parser.parse(awaitingValue.isEmpty() ? before : before.first(before.size() - 1));
    if (const std::optional<QStringList> verbs = awaitingValue.isEmpty() ? verbsOf(command->name) : std::nullopt)
        return parser.positionalArguments().size() == 1 ? choicesFrom(*verbs) : Choices();
    const Result<GlobalOptions> global = GlobalOptions::from(parser);
    if (!global)
        return {};
    if (awaitingValue == u"context")
        return choicesFrom(
            Catalog(global->kubeconfig, true, Catalog::DemoListing::Always).list().value_or(ClusterListing()).names);
    if (!awaitingValue.isEmpty() && awaitingValue != u"namespace")
        return {};
    Invocation invocation(parser, {}, *global, Format::Table);
    return askCluster(invocation, awaitingValue.isEmpty() ? askForJobs : askForNamespaces);
}

} // namespace

void printCompletions(const QStringList &commandLine)
{
    const QStringList before = commandLine.first(commandLine.size() - 1);
    if (before.isEmpty() || before.contains(u"--"_s))
        return;
    const Choices choices = choicesFor(before, commandLine.last());
    for (const auto [word, description] : choices.asKeyValueRange()) {
        if (word.startsWith(commandLine.last()) && word == oneLine(word))
            printText((description.isEmpty() ? word : word + u'\t' + oneLine(description)) + u'\n');
    }
}

} // namespace gpuperch::cli
