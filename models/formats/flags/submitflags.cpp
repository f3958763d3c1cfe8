#include "models/formats/flags/submitflags.h"

#include "base/shellwords.h"
#include "base/text.h"
#include "models/formats/flags/flagtable.h"
#include "models/rules/input/secrets.h"

#include <QCommandLineParser>
#include <QHash>
#include <Qt>

namespace gpuperch {

namespace {

constexpr qsizetype lineWidth = 44;
constexpr qsizetype maxWords = 2000;

// In the order typed, which is the order of the volumes.
Result<void> readValues(const QCommandLineParser &parser, SubmitLine &line)
{
    QHash<const Flag *, qsizetype> occurrences;
    for (const QString &name : parser.optionNames()) {
        const Flag *flag = flagNamed(name);
        if (!flag || !flag->action.read)
            continue;
        const QString value = flag->valueName.isEmpty() ? QString() : parser.values(name).value(occurrences[flag]++);
        if (const Result<void> result = flag->action.read(line, value); !result)
            return badInput((name.size() == 1 ? "-"_L1 : "--"_L1) + name + ": "_L1 + result.error().message);
    }
    return {};
}

void makeNotebook(JobSpec &spec)
{
    spec.type = JobType::Interactive;
    if (spec.image.isEmpty())
        spec.image = u"jupyter/scipy-notebook"_s;
    if (spec.ports.isEmpty())
        spec.ports.append({.container = u"8888"_s});
    if (spec.serviceType == ServiceType::None)
        spec.serviceType = ServiceType::PortForward;
}

void readDependentFlags(const QCommandLineParser &parser, const QStringList &words, JobSpec &spec)
{
    const QStringList allWords = parser.values(u"command-word"_s) + parser.values(u"args"_s) + words;
    if (!allWords.isEmpty() || parser.isSet(u"command"_s)) {
        spec.words = allWords;
        spec.replacesEntrypoint = parser.isSet(u"command"_s) || parser.isSet(u"command-word"_s);
    }
    spec.hasSharedMemory |= !spec.sharedMemorySize.isEmpty();
    spec.extras.hasHomeDir &= !parser.isSet(u"no-home-dir"_s);
    const bool hasTensorFlowRole = parser.isSet(u"chief"_s) || parser.isSet(u"parameter-servers"_s)
                                   || parser.isSet(u"evaluators"_s) || parser.isSet(u"distributed"_s);
    if (hasTensorFlowRole && !parser.isSet(u"framework"_s))
        spec.framework = Framework::TensorFlow;
    if (parser.isSet(u"jupyter"_s))
        makeNotebook(spec);
    for (Volume &volume : spec.volumes) {
        if (volume.kind == Volume::HostPath && parser.isSet(u"nfs-server"_s)) {
            volume.kind = Volume::Nfs;
            volume.server = parser.value(u"nfs-server"_s);
        }
    }
}

// A role's own values would win over the job's, and so over the flags'.
void overrideRoles(const JobSpec &before, JobSpec &spec)
{
    for (Role &role : spec.roles) {
        role.gpus = spec.gpus.isEmpty() || role.isParameterServer() ? role.gpus : spec.gpus;
        role.cpu = spec.cpu.isEmpty() ? role.cpu : spec.cpu;
        role.memory = spec.memory.isEmpty() ? role.memory : spec.memory;
        role.image = spec.image == before.image ? role.image : spec.image;
        role.command = spec.words == before.words ? role.command : QStringList();
    }
    if (!spec.roles.isEmpty())
        spec.gpus.clear();
}

QStringList switchSetTo(const QString &name, bool isOn)
{
    if (isOn)
        return {"--"_L1 + name};
    if (name == u"allow-privilege-escalation")
        return {u"--prevent-privilege-escalation"_s};
    return name == u"create-home-dir" ? QStringList{u"--no-home-dir"_s} : QStringList();
}

// Apart from its flag, the value "--" would be taken for the end of the flags.
QString occurrenceText(const QStringList &words)
{
    return joinShellWords(words.value(1) == u"--" ? QStringList{words.join(u'=')} : words);
}

QStringList flagTexts(const JobSpec &spec)
{
    QStringList texts;
    for (const Flag &flag : submitFlags()) {
        if (flag.action.write)
            std::ranges::transform(flag.action.write(spec, flag.spelling()), std::back_inserter(texts), occurrenceText);
    }
    return texts;
}

// In a copy, a variable that is given again takes the old one's place. So does a secret that a file has left out.
void replaceVariablesGivenAgain(const JobSpec &base, JobSpec &spec)
{
    const auto countIn = [](const JobSpec &each, const QString &name) {
        return std::ranges::count(each.environment, name, &Variable::name)
               + std::ranges::count(each.secretEnvironment, name, &SecretVariable::name);
    };
    const auto isGivenAgain = [&](const QString &name) { return countIn(spec, name) > countIn(base, name); };
    for (const Variable &old : base.environment) {
        if ((base.origin || isWithheld(old)) && isGivenAgain(old.name))
            spec.environment.removeOne(old);
    }
    for (const SecretVariable &old : base.secretEnvironment) {
        if (base.origin && isGivenAgain(old.name))
            spec.secretEnvironment.removeOne(old);
    }
}

} // namespace

QList<QCommandLineOption> submitOptions()
{
    QList<QCommandLineOption> options;
    for (const Flag &flag : submitFlags()) {
        options.append({flag.names, flag.help, flag.valueName});
        if (flag.help.isEmpty())
            options.last().setFlags(QCommandLineOption::HiddenFromHelp);
    }
    return options;
}

QStringList inParserNotation(const QStringList &arguments, bool hasSeparator)
{
    QStringList result;
    for (qsizetype index = 0; index < arguments.size(); ++index) {
        const QString &word = arguments[index];
        const QString name = word.section(u'=', 0, 0).mid(word.startsWith("--"_L1) ? 2 : 1);
        const QString value = word.section(u'=', 1);
        const Flag *flag = word.startsWith(u'-') ? flagNamed(name) : nullptr;
        const bool isTruth = QStringList{u"true"_s, u"false"_s}.contains(value, Qt::CaseInsensitive);
        const bool hasNext = index + 1 < arguments.size();

        if (word == u"--dry-run" || word == u"--dry_run" || word == u"--dry-run=true")
            result << u"--dry-run=client"_s;
        else if (flag && !flag->valueName.isEmpty() && !word.contains(u'=') && hasNext)
            result << word << arguments[++index];
        else if (flag && flag->valueName.isEmpty() && isTruth)
            result << switchSetTo(name, value.toLower() == u"true");
        else if (word.startsWith("--command="_L1))
            result << "--command-word="_L1 + value;
        else if (word == u"--command" && !hasSeparator && hasNext && !arguments[index + 1].startsWith(u'-'))
            result << "--command-word="_L1 + arguments[++index];
        else if (word != u"--dry-run=false")
            result << word;
    }
    return result;
}

Result<SubmitLine> lineFromFlags(const QCommandLineParser &parser, const QStringList &names, const QStringList &words,
                                 const SubmitLine &base)
{
    const QStringList allNames = names + parser.values(u"name"_s);
    if (allNames.size() > 1) {
        return badInput(Tr::tr("A job has one name, but both “%1” and “%2” are given. A command goes after --.")
                            .arg(allNames[0], allNames[1]));
    }
    // As from an unset shell variable, which must not quietly give a numbered job.
    if (allNames.contains(QString()))
        return badInput(Tr::tr("The job's name is empty. Give it a value, or leave it out."));

    SubmitLine line = base;
    if (parser.isSet(u"job-name-prefix"_s)) {
        line.namePrefix = parser.value(u"job-name-prefix"_s);
        line.spec.name.clear();
    }
    line.spec.name = allNames.value(0, line.spec.name);
    if (!line.spec.name.isEmpty() && parser.isSet(u"job-name-prefix"_s))
        line.warnings.append(Tr::tr("--job-name-prefix is not used, because the job has a name."));
    return readValues(parser, line).map([&] {
        readDependentFlags(parser, words, line.spec);
        if (!base.spec.roles.isEmpty() && !base.spec.origin)
            overrideRoles(base.spec, line.spec);
        if (line.spec.roles.isEmpty() && (parser.isSet(u"framework"_s) || parser.isSet(u"operator"_s)))
            line.warnings.append(Tr::tr("--framework and --operator have no effect without --workers."));

        replaceVariablesGivenAgain(base.spec, line.spec);
        return line;
    });
}

Result<SubmitLine> lineFromWords(const QStringList &words)
{
    if (words.size() > maxWords)
        return badInput(Tr::tr("The command has more than %1 words. Put the rest in a script.").arg(maxWords));
    const qsizetype separator = std::ranges::find(words, u"--"_s) - words.begin();
    const QStringList ofTheCommand{u"kubeconfig"_s, u"context"_s, u"yarn"_s, u"output"_s, u"o"_s, u"dry-run"_s};
    QCommandLineParser parser;
    parser.addOptions(submitOptions());
    parser.addOptions({{{u"n"_s, u"namespace"_s}, {}, u"NAME"_s}, {{u"p"_s, u"project"_s}, {}, u"NAME"_s}});
    for (const QString &name : ofTheCommand)
        parser.addOption({name, {}, u"VALUE"_s});
    if (!parser.parse(QStringList{u"submit"_s} + inParserNotation(words.first(separator), separator < words.size())))
        return badInput(parser.errorText());

    return lineFromFlags(parser, parser.positionalArguments(), words.mid(separator + 1)).map([&](SubmitLine line) {
        line.spec.nameSpace = parser.value(u"namespace"_s);
        line.project = parser.value(u"project"_s);
        for (const QString &name : ofTheCommand) {
            if (parser.isSet(name))
                line.warnings.append(
                    Tr::tr("--%1 is an option of gpuperch itself and not a setting of the job, so it was left out.")
                        .arg(name));
        }
        return line;
    });
}

Result<JobSpec> specFromText(const QString &arguments)
{
    return splitShellWords(arguments)
        .and_then([](const ShellWords &split) { return lineFromWords(split.words); })
        .map([](const SubmitLine &line) { return line.spec; });
}

QString commandFor(const JobSpec &spec)
{
    QStringList texts = flagTexts(spec);
    if (!spec.nameSpace.isEmpty())
        texts.prepend(joinShellWords({u"-n"_s, spec.nameSpace}));
    if (!spec.words.isEmpty())
        texts.append((spec.replacesEntrypoint ? "--command -- "_L1 : "-- "_L1) + joinShellWords(spec.words));

    QStringList lines{"gpuperch submit "_L1 + (spec.name.isEmpty() ? u"NAME"_s : joinShellWords({spec.name}))};
    for (const QString &text : std::as_const(texts)) {
        if (lines.last().size() + text.size() < lineWidth)
            lines.last() += u' ' + text;
        else
            lines.append(text);
    }
    return lines.join(" \\\n  "_L1);
}

QString extrasToText(const Extras &extras)
{
    return flagTexts({.extras = extras}).join(u' ');
}

Result<Extras> extrasFromText(const QString &flags)
{
    return specFromText(flags).and_then([](JobSpec spec) -> Result<Extras> {
        const Extras extras = std::exchange(spec.extras, {});
        if (spec == JobSpec())
            return extras;
        const QString other = flagTexts(spec).value(0).section(u' ', 0, 0);
        return badInput(other.isEmpty() ? Tr::tr("Only flags go here, such as --node-type a100.")
                                        : Tr::tr("%1 has a field of its own. Set it there.").arg(other));
    });
}

QString flagFor(Field field)
{
    const Field own = field == Field::SecretEnvironment ? Field::Environment : field;
    // --large-shm is about shared memory too, but a message about a size belongs to the flag that takes one.
    const auto flag = std::ranges::find_if(
        submitFlags(), [own](const Flag &each) { return each.field == own && each.names.first() != u"large-shm"; });
    if (field == Field::None || field == Field::Extras || field == Field::Output || flag == submitFlags().end())
        return {};
    return "--"_L1 + std::ranges::max(flag->names, {}, &QString::size);
}

QString numberedName(const QString &prefix, const QStringList &taken)
{
    const QString stem = (prefix.isEmpty() ? u"job"_s : prefix) + u'-';
    qint64 next = 0;
    for (const QString &name : taken) {
        bool isNumber = false;
        const qint64 number = name.startsWith(stem) ? name.sliced(stem.size()).toInt(&isNumber) : 0;
        next = isNumber ? std::max(next, number + 1) : next;
    }
    return stem + QString::number(next);
}

} // namespace gpuperch
