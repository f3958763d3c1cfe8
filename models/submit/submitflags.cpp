#include "models/submit/submitflags.h"

#include "models/shellwords.h"
#include "models/submit/volumeflags.h"

#include <QCommandLineParser>

namespace gpuperch {
namespace {

constexpr auto secretPrefix = "SECRET:"_L1;
constexpr qsizetype lineWidth = 44;

using Reader = std::function<Result<void>(JobSpec &, const QString &)>;

struct Flag
{
    QStringList names; ///< The first is the one that an exported command uses.
    QString valueName; ///< Empty for a switch.
    QString help;
    Field field = Field::None;
    QString JobSpec::*text = nullptr; ///< Set for a flag that only stores its value.
    Reader read;

    [[nodiscard]] QString spelling() const { return (names[0].size() == 1 ? "-"_L1 : "--"_L1) + names[0]; }
};

Result<void> readVariable(JobSpec &spec, const QString &text)
{
    if (!text.contains(u'='))
        return badInput(Tr::tr("Write a variable as NAME=VALUE."));
    const QString name = text.section(u'=', 0, 0);
    const QString value = text.section(u'=', 1);
    if (value.startsWith(secretPrefix)) {
        const QString reference = value.sliced(secretPrefix.size());
        spec.secretEnvironment.append({name, reference.section(u',', 0, 0), reference.section(u',', 1)});
    } else {
        spec.environment.append({name, value});
    }
    return {};
}

Reader volumeReader(std::function<Result<Volume>(const QString &)> parse)
{
    return [parse = std::move(parse)](JobSpec &spec, const QString &text) {
        return parse(text).map([&spec](const Volume &volume) { spec.volumes.append(volume); });
    };
}

Reader claimReader(Volume::Kind kind)
{
    return volumeReader([kind](const QString &text) { return parseClaimOptions(text, kind); });
}

const QList<Flag> &flags()
{
    using S = JobSpec;
    // clang-format off
    static const QList<Flag> table{
        {{u"name"_s}, u"NAME"_s, Tr::tr("The job's name, if not given as the first argument.")},
        {{u"interactive"_s}, {}, Tr::tr("A job to work in or connect to, instead of a training run.")},
        {{u"i"_s, u"image"_s}, u"IMAGE"_s, Tr::tr("The container image."), Field::Image, &S::image},
        {{u"command"_s}, {}, Tr::tr("The words after -- replace the image's entrypoint, instead of being its arguments."), Field::Command},
        {{u"working-dir"_s}, u"DIR"_s, Tr::tr("The directory that the command starts in."), Field::WorkingDir, &S::workingDir},
        {{u"e"_s, u"environment"_s}, u"NAME=VALUE"_s, Tr::tr("A variable; NAME=SECRET:secret,key takes it from a Secret. Repeats."), Field::Environment, nullptr, readVariable},
        {{u"g"_s, u"gpu"_s}, u"N"_s, Tr::tr("Whole GPUs."), Field::Gpus, &S::gpus},
        {{u"cpu"_s}, u"CORES"_s, Tr::tr("Cores to reserve."), Field::Cpu, &S::cpu},
        {{u"cpu-limit"_s}, u"CORES"_s, Tr::tr("The most cores to use."), Field::CpuLimit, &S::cpuLimit},
        {{u"memory"_s}, u"SIZE"_s, Tr::tr("Memory to reserve, such as 16Gi."), Field::Memory, &S::memory},
        {{u"memory-limit"_s}, u"SIZE"_s, Tr::tr("The job is killed beyond this much memory."), Field::MemoryLimit, &S::memoryLimit},
        {{u"large-shm"_s}, {}, Tr::tr("A memory-backed /dev/shm with no size of its own.")},
        {{u"shm-size"_s}, u"SIZE"_s, Tr::tr("A memory-backed /dev/shm of this size."), Field::SharedMemory, &S::sharedMemorySize},
        {{u"v"_s, u"volume"_s}, u"SOURCE:PATH"_s, Tr::tr("A folder of the node; add :ro for read-only, or :rw:SERVER for NFS. Repeats."), {}, nullptr, volumeReader(parsePathVolume)},
        {{u"nfs-server"_s}, u"SERVER"_s, Tr::tr("The NFS server of every -v that names none.")},
        {{u"pvc"_s}, u"CLAIM:PATH"_s, Tr::tr("A claim, or a new one as CLASS:SIZE:PATH; add :ro for read-only. Repeats."), {}, nullptr, volumeReader(parseShortClaim)},
        {{u"existing-pvc"_s, u"pvc-exists"_s}, u"OPTIONS"_s, Tr::tr("A claim: claimname=,path=[,ro]. Repeats."), {}, nullptr, claimReader(Volume::Claim)},
        {{u"new-pvc"_s, u"pvc-new"_s}, u"OPTIONS"_s, Tr::tr("A new claim: size=,path=[,claimname=][,storageclass=][,ro][,accessmode-rwm]. Repeats."), {}, nullptr, claimReader(Volume::NewClaim)},
        {{u"tensorboard"_s}, {}, Tr::tr("Run TensorBoard beside the job; with --interactive and no command, as the job.")},
        {{u"logdir"_s}, u"DIR"_s, Tr::tr("Where the event files are, on a volume. Implies --tensorboard."), Field::LogDir, &S::logDir},
        {{u"tensorboard-image"_s}, u"IMAGE"_s, Tr::tr("The image that has TensorBoard. Implies --tensorboard."), Field::BoardImage, &S::boardImage},
        {{u"image-pull-secret"_s}, u"SECRET"_s, Tr::tr("The Secret with the registry's login."), Field::PullSecret, &S::pullSecret},
        {{u"image-pull-policy"_s}, u"POLICY"_s, Tr::tr("Always, IfNotPresent or Never."), Field::PullPolicy, &S::pullPolicy},
        {{u"run-as-uid"_s}, u"ID"_s, Tr::tr("The user to run as."), Field::User, &S::user},
        {{u"run-as-gid"_s}, u"ID"_s, Tr::tr("The group to run as."), Field::Group, &S::group},
        {{u"fs-group"_s}, u"ID"_s, Tr::tr("The group that Kubernetes gives the claims' files to."), Field::FsGroup, &S::fsGroup},
        {{u"backoff-limit"_s}, u"N"_s, Tr::tr("Retries after a failure."), Field::Retries, &S::retries},
        {{u"time-limit"_s}, u"TIME"_s, Tr::tr("Stop the job this long after submission, such as 12h."), Field::TimeLimit, &S::timeLimit},
    };
    // clang-format on
    return table;
}

// In the order typed, which is the order of the volumes.
Result<void> readValues(const QCommandLineParser &parser, JobSpec &spec)
{
    QHash<const Flag *, qsizetype> occurrences;
    for (const QString &name : parser.optionNames()) {
        const auto flag =
            std::ranges::find_if(flags(), [&name](const Flag &each) { return each.names.contains(name); });
        if (flag == flags().end() || (!flag->text && !flag->read))
            continue;
        const QString value = parser.values(name).value(occurrences[&*flag]++);
        if (flag->text)
            spec.*flag->text = value;
        else if (const Result<void> result = flag->read(spec, value); !result)
            return badInput(flag->spelling() + ": "_L1 + result.error().message);
    }
    return {};
}

QList<QStringList> flagWordsFor(const JobSpec &spec, const Flag &flag)
{
    const QString &name = flag.names[0];
    const auto onlyIf = [&flag](bool isSet) {
        return isSet ? QList<QStringList>{{flag.spelling()}} : QList<QStringList>();
    };
    QList<QStringList> groups;
    // These would turn TensorBoard back on.
    const bool isDormant = !spec.hasBoard && (flag.field == Field::LogDir || flag.field == Field::BoardImage);
    if (flag.text && !(spec.*flag.text).isEmpty() && !isDormant) {
        groups.append({flag.spelling(), spec.*flag.text});
    } else if (name == u"e") {
        for (const Variable &variable : spec.environment)
            groups.append({flag.spelling(), variable.name + u'=' + variable.value});
        for (const SecretVariable &variable : spec.secretEnvironment)
            groups.append(
                {flag.spelling(), variable.name + u'=' + secretPrefix + variable.secret + u',' + variable.key});
    } else if (name == u"v") {
        std::ranges::transform(spec.volumes, std::back_inserter(groups), volumeWords);
    } else if (name == u"interactive") {
        return onlyIf(spec.type == JobType::Interactive);
    } else if (name == u"large-shm") {
        return onlyIf(spec.hasSharedMemory && spec.sharedMemorySize.isEmpty());
    } else if (name == u"tensorboard") {
        return onlyIf(spec.hasBoard);
    }
    return groups;
}

} // namespace

QList<QCommandLineOption> submitOptions()
{
    QList<QCommandLineOption> options;
    for (const Flag &flag : flags())
        options.append({flag.names, flag.help, flag.valueName});
    return options;
}

Result<JobSpec> specFromFlags(const QCommandLineParser &parser, const QStringList &names, const QStringList &words)
{
    const QStringList allNames = names + parser.values(u"name"_s);
    if (allNames.size() > 1) {
        return badInput(Tr::tr("A job has one name, but both “%1” and “%2” are given. A command goes after --.")
                            .arg(allNames[0], allNames[1]));
    }
    JobSpec spec{.type = parser.isSet(u"interactive"_s) ? JobType::Interactive : JobType::Training,
                 .name = allNames.value(0),
                 .words = words,
                 .replacesEntrypoint = parser.isSet(u"command"_s)};
    if (const Result<void> read = readValues(parser, spec); !read)
        return failure(read.error());

    spec.hasSharedMemory = parser.isSet(u"large-shm"_s) || !spec.sharedMemorySize.isEmpty();
    spec.hasBoard = parser.isSet(u"tensorboard"_s) || !spec.logDir.isEmpty() || !spec.boardImage.isEmpty();
    for (Volume &volume : spec.volumes) {
        if (volume.kind == Volume::HostPath && parser.isSet(u"nfs-server"_s)) {
            volume.kind = Volume::Nfs;
            volume.server = parser.value(u"nfs-server"_s);
        }
    }
    return spec;
}

Result<JobSpec> specFromText(const QString &arguments)
{
    return splitShellWords(arguments).and_then([](const ShellWords &split) -> Result<JobSpec> {
        const qsizetype separator = std::ranges::find(split.words, u"--"_s) - split.words.begin();
        QCommandLineParser parser;
        parser.addOptions(submitOptions());
        if (!parser.parse(QStringList{u"submit"_s} + split.words.first(separator)))
            return badInput(parser.errorText());
        return specFromFlags(parser, parser.positionalArguments(), split.words.mid(separator + 1));
    });
}

QString commandFor(const JobSpec &spec)
{
    QList<QStringList> groups;
    if (!spec.nameSpace.isEmpty())
        groups.append({u"-n"_s, spec.nameSpace});
    for (const Flag &flag : flags())
        groups += flagWordsFor(spec, flag);
    if (!spec.words.isEmpty())
        groups.append((spec.replacesEntrypoint ? QStringList{u"--command"_s, u"--"_s} : QStringList{u"--"_s})
                      + spec.words);

    QStringList lines{"gpuperch submit "_L1 + (spec.name.isEmpty() ? u"NAME"_s : joinShellWords({spec.name}))};
    for (const QStringList &group : std::as_const(groups)) {
        const QString text = joinShellWords(group);
        if (lines.last().size() + text.size() < lineWidth)
            lines.last() += u' ' + text;
        else
            lines.append(text);
    }
    return lines.join(" \\\n  "_L1);
}

QString flagFor(Field field)
{
    const auto flag =
        std::ranges::find(flags(), field == Field::SecretEnvironment ? Field::Environment : field, &Flag::field);
    return field == Field::None || flag == flags().end() ? QString() : "--"_L1 + flag->names.last();
}

} // namespace gpuperch
