#include "models/formats/flags/flagtable.h"

#include "base/duration.h"
#include "base/text.h"
#include "models/domain/names.h"
#include "models/formats/flags/flagactions.h"
#include "models/formats/flags/volumeflags.h"
#include "models/rules/input/secrets.h"
#include "platform/localuser.h"

#include <QDir>
#include <QHostAddress>

namespace gpuperch {

namespace {

using namespace flagactions;

constexpr std::array serviceTypeNames{""_L1, "portforward"_L1, "nodeport"_L1, "loadbalancer"_L1, "ingress"_L1};

Action mountsClaim(Volume::Kind kind)
{
    return mounts([kind](const QString &text) { return parseClaimOptions(text, kind); });
}

// One flag writes the volumes of every kind, which keeps their order.
Action volumeAction()
{
    return {mounts(parsePathVolume).read, [](const JobSpec &spec, const QString &) {
                Occurrences all;
                std::ranges::transform(spec.volumes, std::back_inserter(all), volumeWords);
                return all;
            }};
}

Action typeAction()
{
    return {
        does([](SubmitLine &line, const QString &) { line.spec.type = JobType::Interactive; }).read,
        [](const JobSpec &spec, const QString &flag) { return occurrences(flag, spec.type == JobType::Interactive); }};
}

Action unsizedSharedMemoryAction()
{
    return {keeps(&JobSpec::hasSharedMemory).read,
            [](const JobSpec &spec, const QString &flag) {
                return occurrences(flag, spec.hasSharedMemory && spec.sharedMemorySize.isEmpty());
            },
            keeps(&JobSpec::hasSharedMemory).clear};
}

Result<void> readVariable(SubmitLine &line, const QString &text)
{
    if (!text.contains(u'='))
        return badInput(Tr::tr("Write a variable as NAME=VALUE."));
    const QString name = text.section(u'=', 0, 0);
    const QString value = text.section(u'=', 1);
    if (value.startsWith(secretReferencePrefix)) {
        const QString reference = value.sliced(secretReferencePrefix.size());
        line.spec.secretEnvironment.append({name, reference.section(u',', 0, 0), reference.section(u',', 1)});
    } else {
        line.spec.environment.append({name, value});
    }
    return {};
}

Result<void> readVariableList(SubmitLine &line, const QString &text)
{
    Result<void> outcome;
    for (const QString &variable : text.split(u','))
        outcome = outcome.and_then([&] { return readVariable(line, variable); });
    return outcome;
}

/// A later answer about a path takes the place of an earlier one.
Action tellsUse(QStringList JobSpec::*list)
{
    Action action = keeps(list);
    action.read = [list](SubmitLine &line, const QString &text) -> Result<void> {
        if ((!text.startsWith(u'/') && !text.contains("://"_L1)) || oneLine(text, 4096) != text)
            return badInput(Tr::tr("Give the full path as the job sees it, such as /data/runs/a."));
        const QString path = text.size() > 1 && text.endsWith(u'/') ? text.chopped(1) : text;
        line.spec.reads.removeAll(path);
        line.spec.writes.removeAll(path);
        (line.spec.*list).append(path);
        return {};
    };
    return action;
}

// A full path, so that a draft or a template means the same folder wherever it is used.
Action codeAction()
{
    Action action = keeps(&Code::folder);
    action.read = [](SubmitLine &line, const QString &text) -> Result<void> {
        if (text.isEmpty())
            return badInput(Tr::tr("The folder's name is empty. Give . for the current one."));
        line.spec.code.folder = QDir::cleanPath(QDir::current().absoluteFilePath(text));
        return {};
    };
    return action;
}

Result<void> readSameOutput(SubmitLine &line, const QString &)
{
    if (line.spec.copied.name.isEmpty())
        return badInput(Tr::tr("This works only for a clone or a template, which has an original job. Leave it out."));
    line.spec.copied.sharesOutput = true;
    return {};
}

Result<void> readSweep(SubmitLine &line, const QString &text)
{
    if (!text.contains(u'='))
        return badInput(Tr::tr("Write a variable with its values, such as LR=1e-3,3e-4."));
    line.spec.sweep.append({text.section(u'=', 0, 0), text.section(u'=', 1)});
    return {};
}

Occurrences writeSweep(const JobSpec &spec, const QString &flag)
{
    Occurrences all;
    for (const Variable &axis : spec.sweep)
        all.append({flag, axis.name + u'=' + shownValueOf(axis)});
    return all;
}

Occurrences writeVariables(const JobSpec &spec, const QString &flag)
{
    Occurrences all;
    for (const Variable &variable : spec.environment)
        all.append({flag, variable.name + u'=' + shownValueOf(variable)});
    for (const auto &[name, secret, key] : spec.secretEnvironment)
        all.append({flag, name + u'=' + secretReferencePrefix + secret + u',' + key});
    return all;
}

Result<void> readPort(SubmitLine &line, const QString &text)
{
    const bool hasOuter = text.contains(u':');
    line.spec.ports.append({hasOuter ? text.section(u':', 0, 0) : QString(), hasOuter ? text.section(u':', 1) : text});
    return {};
}

Occurrences writePorts(const JobSpec &spec, const QString &flag)
{
    Occurrences all;
    for (const auto &[outer, container] : spec.ports)
        all.append({flag, outer.isEmpty() ? container : outer + u':' + container});
    return all;
}

Result<void> readServiceType(SubmitLine &line, const QString &text)
{
    const auto *found = std::ranges::find_if(serviceTypeNames, [&text](auto name) { return name == text.toLower(); });
    if (found == serviceTypeNames.end())
        return badInput(
            Tr::tr("“%1” is not a service type. Use portforward, nodeport, loadbalancer or ingress.").arg(text));
    line.spec.serviceType = static_cast<ServiceType>(found - serviceTypeNames.begin());
    return {};
}

Occurrences writeServiceType(const JobSpec &spec, const QString &flag)
{
    return occurrences(flag, QString(serviceTypeNames[static_cast<size_t>(spec.serviceType)]));
}

Result<void> readReplicas(SubmitLine &line, const QString &role, const QString &text)
{
    if (!isCount(text) || text.toInt() > maxReplicas || (role == u"worker" && text.toInt() == 0))
        return badInput(Tr::tr("“%1” is not a number of pods. Use 1 to %2.").arg(text, QString::number(maxReplicas)));
    line.spec.setReplicas(role, text.toInt());
    return {};
}

Action countsRole(const QString &role)
{
    return {[role](SubmitLine &line, const QString &text) { return readReplicas(line, role, text); },
            [role](const JobSpec &spec, const QString &flag) {
                return occurrences(flag,
                                   spec.replicasOf(role) > 0 ? QString::number(spec.replicasOf(role)) : QString());
            }};
}

Action addsRole(const QString &role)
{
    return {[role](SubmitLine &line, const QString &) { return readReplicas(line, role, u"1"_s); },
            [role](const JobSpec &spec, const QString &flag) { return occurrences(flag, spec.replicasOf(role) > 0); }};
}

/// `names` are in the order of the enumeration. Only a distributed job exports it.
template <typename Enum>
Action chooses(Enum JobSpec::*member, const QStringList &names)
{
    return {[=](SubmitLine &line, const QString &text) -> Result<void> {
                if (!names.contains(text.toLower()))
                    return badInput(Tr::tr("“%1” is not possible. Use one of: %2.").arg(text, names.join(u", ")));
                line.spec.*member = static_cast<Enum>(names.indexOf(text.toLower()));
                return {};
            },
            [=](const JobSpec &spec, const QString &flag) {
                const QString &name = names[static_cast<int>(spec.*member)];
                return occurrences(flag, spec.roles.isEmpty() || name == u"auto" ? QString() : name);
            }};
}

Result<void> readAddress(SubmitLine &, const QString &text)
{
    for (const QString &address : text.split(u',')) {
        const QHostAddress host(address.trimmed());
        if (address.trimmed() != u"localhost" && host != QHostAddress::LocalHost
            && host != QHostAddress::LocalHostIPv6) {
            return badInput(Tr::tr("A forwarded port has no login, so it is open only to this computer (loopback), and "
                                   "“%1” is not possible. Use localhost, or another --service-type to let others in.")
                                .arg(address));
        }
    }
    return {};
}

Result<void> readPatience(SubmitLine &line, const QString &text)
{
    line.startPatience = parseDuration(text);
    if (!line.startPatience)
        return badInput(Tr::tr("“%1” is not a length of time. Write it like 90s or 10m.").arg(text));
    return {};
}

void readAttach(SubmitLine &line, const QString &)
{
    line.attaches = line.spec.extras.keepsInputOpen = line.spec.extras.hasTerminal = true;
}

void readLocalUser(SubmitLine &line, const QString &)
{
    const LocalUser local = LocalUser::current();
    const auto suggest = [](QString &given, const QString &own) { given = given.isEmpty() ? own : given; };
    suggest(line.spec.user, local.user);
    suggest(line.spec.group, local.group);
    suggest(line.spec.extras.supplementalGroups, local.otherGroups.join(u','));
    line.spec.extras.hasHomeDir = true;
}

void readLogLevel(SubmitLine &line, const QString &)
{
    line.warnings.append(Tr::tr("--loglevel has no effect here."));
}

QList<Flag> extraFlagRows()
{
    QList<Flag> rows;
    for (const ExtraFlag &extra : extraFlags)
        rows.append({QString::fromLatin1(extra.names).split(u' '), QString::fromLatin1(extra.valueName),
                     Tr::tr(extra.help), Field::Extras,
                     std::visit([](auto member) { return keeps(member); }, extra.member)});
    return rows;
}

} // namespace

bool Flag::isSupportedBy(const SubmitCapabilities &capabilities) const
{
    return field == Field::None || capabilities.fields.contains(field)
           || capabilities.extraFlags.contains(names.first());
}

QString Flag::spelling() const
{
    return (names[0].size() == 1 ? "-"_L1 : "--"_L1) + names[0];
}

// Those with no action depend on other flags, and are read by lineFromFlags().
const QList<Flag> &submitFlags() // NOLINT(readability-function-size): one table, in the order of --help
{
    using S = JobSpec;
    using H = HadoopOptions;
    // clang-format off
    static const QList<Flag> table = QList<Flag>{
        {{u"name"_s, u"job_name"_s}, u"NAME"_s, Tr::tr("The job's name, if not given as the first argument.")},
        {{u"job-name-prefix"_s}, u"PREFIX"_s, Tr::tr("With no name, the job is PREFIX-N, with the next free N. By default: job.")},
        {{u"interactive"_s}, {}, Tr::tr("A job to work in or connect to, instead of a training run."), {}, typeAction()},
        {{u"jupyter"_s}, {}, Tr::tr("An interactive Jupyter notebook, forwarded from port 8888.")},
        {{u"i"_s, u"image"_s}, u"IMAGE"_s, Tr::tr("The container image."), Field::Image, keeps(&S::image)},
        {{u"command"_s}, {}, Tr::tr("The words after -- replace the image's entrypoint, instead of being its arguments."), Field::Command},
        {{u"code"_s}, u"DIR"_s, Tr::tr("Send this folder as it is now, and start the command in a copy of it on the job's volume."), Field::Code, codeAction()},
        {{u"include"_s}, u"PATTERN"_s, Tr::tr("Send this part of the folder too, although it would be left out. Repeats."), Field::Includes, keeps(&Code::includes)},
        {{u"requirements"_s}, u"FILE"_s, Tr::tr("Install what this file of the folder lists, with pip, before the command starts."), Field::Requirements, keeps(&Code::requirements)},
        {{u"working-dir"_s}, u"DIR"_s, Tr::tr("The directory that the command starts in."), Field::WorkingDir, keeps(&S::workingDir)},
        {{u"e"_s, u"environment"_s}, u"NAME=VALUE"_s, Tr::tr("A variable; NAME=SECRET:secret,key takes it from a Secret. Repeats."), Field::Environment, {readVariable, writeVariables}},
        {{u"sweep"_s}, u"NAME=A,B"_s, Tr::tr("One job for each value of a variable. Repeats, for every combination."), Field::Sweep, {readSweep, writeSweep}},
        {{u"writes"_s}, u"PATH"_s, Tr::tr("The job writes here, so each copy or run of a sweep gets its own. Repeats."), Field::Output, tellsUse(&S::writes)},
        {{u"reads"_s}, u"PATH"_s, Tr::tr("The job only reads this, so its copies and a sweep's runs share it. Repeats."), Field::Output, tellsUse(&S::reads)},
        {{u"same-output"_s, u"same-logdir"_s}, {}, Tr::tr("Have a copy write where its original does, to continue that run."), Field::Output, {readSameOutput}},

        {{u"g"_s, u"gpu"_s}, u"N"_s, Tr::tr("GPUs. A fraction needs Run:ai's or KAI's scheduler."), Field::Gpus, keeps(&S::gpus)},
        {{u"workers"_s}, u"N"_s, Tr::tr("Train on N pods that can find each other. GPUs, CPU and memory are those of each."), Field::Workers, countsRole(u"worker"_s)},
        {{u"framework"_s}, u"NAME"_s, Tr::tr("Which framework's variables the workers get: pytorch (the default) or tensorflow."), Field::Framework, chooses(&S::framework, {u"tensorflow"_s, u"pytorch"_s})},
        {{u"chief"_s}, {}, Tr::tr("A TensorFlow chief, beside the workers."), {}, addsRole(u"chief"_s)},
        {{u"master"_s}, {}, Tr::tr("A master, beside the workers."), {}, addsRole(u"master"_s)},
        {{u"parameter-servers"_s}, u"N"_s, Tr::tr("TensorFlow parameter servers, which get no GPU."), Field::ParameterServers, countsRole(u"ps"_s)},
        {{u"evaluators"_s}, u"N"_s, Tr::tr("TensorFlow evaluators."), {}, countsRole(u"evaluator"_s)},
        {{u"operator"_s}, u"NAME"_s, Tr::tr("What runs the workers: kubeflow, none for plain Jobs, or auto for Kubeflow where it is installed."), Field::Operator, chooses(&S::runner, {u"auto"_s, u"kubeflow"_s, u"none"_s})},
        {{u"cpu"_s}, u"CORES"_s, Tr::tr("Cores to reserve."), Field::Cpu, keeps(&S::cpu)},
        {{u"cpu-limit"_s}, u"CORES"_s, Tr::tr("The most cores to use."), Field::CpuLimit, keeps(&S::cpuLimit)},
        {{u"memory"_s}, u"SIZE"_s, Tr::tr("Memory to reserve, such as 16Gi."), Field::Memory, keeps(&S::memory)},
        {{u"memory-limit"_s}, u"SIZE"_s, Tr::tr("The job is killed beyond this much memory."), Field::MemoryLimit, keeps(&S::memoryLimit)},
        {{u"large-shm"_s}, {}, Tr::tr("Shared memory (/dev/shm) with no size limit of its own."), Field::SharedMemory, unsizedSharedMemoryAction()},
        {{u"shm-size"_s}, u"SIZE"_s, Tr::tr("Shared memory (/dev/shm) of this size."), Field::SharedMemory, keeps(&S::sharedMemorySize)},

        {{u"v"_s, u"volumes"_s, u"volume"_s}, u"SOURCE:PATH"_s, Tr::tr("A folder of the node; add :ro for read-only, or :rw:SERVER for NFS. Repeats."), {}, volumeAction()},
        {{u"nfs-server"_s}, u"SERVER"_s, Tr::tr("The NFS server of every -v that names none.")},
        {{u"pvc"_s}, u"CLAIM:PATH"_s, Tr::tr("Existing storage (a claim), or new storage as CLASS:SIZE:PATH; add :ro for read-only. Repeats."), {}, mounts(parseShortClaim)},
        {{u"existing-pvc"_s, u"pvc-exists"_s}, u"OPTIONS"_s, Tr::tr("Existing storage (a claim): claimname=,path=[,ro]. Repeats."), {}, mountsClaim(Volume::Claim)},
        {{u"new-pvc"_s, u"pvc-new"_s}, u"OPTIONS"_s, Tr::tr("New storage (a claim): size=,path=[,claimname=][,storageclass=][,ro][,ephemeral][,accessmode-rwm]. Repeats."), {}, mountsClaim(Volume::NewClaim)},
        {{u"smb"_s}, u"OPTIONS"_s, Tr::tr("An SMB share: source=//SERVER/SHARE,path=,secret=[,ro]. Repeats."), {}, mounts(parseSmbShare)},
        {{u"s3"_s}, u"OPTIONS"_s, Tr::tr("A bucket as a folder: bucket=,target=[,url=][,key=,secret=]. Repeats."), {}, mounts(parseBucketMount)},
        {{u"git-sync"_s}, u"OPTIONS"_s, Tr::tr("A checkout in TARGET/REPOSITORY: source=[,branch=][,rev=][,username=,password=][,target=]. Repeats."), {}, mounts(parseGitSync)},

        {{u"service-type"_s, u"s"_s}, u"TYPE"_s, Tr::tr("How --port is reached: portforward, nodeport, loadbalancer or ingress."), Field::ServiceType, {readServiceType, writeServiceType, [](S &spec) { spec.serviceType = {}; }}},
        {{u"port"_s}, u"[OUTER:]PORT"_s, Tr::tr("A port of the job. Repeats."), Field::Ports, {readPort, writePorts, [](S &spec) { spec.ports.clear(); }}},
        {{u"address"_s}, u"ADDRESS"_s, Tr::tr("Where a forward listens; only localhost is possible."), {}, {readAddress}},
        {{u"attach"_s}, {}, Tr::tr("Wait for the start, then connect this terminal to the job. Implies --stdin and --tty."), {}, does(readAttach)},
        {{u"pod-running-timeout"_s}, u"TIME"_s, Tr::tr("How long --attach or a forward waits for the start. By default, for ever."), {}, {readPatience}},

        {{u"tensorboard"_s}, {}, Tr::tr("Run TensorBoard beside the job; with --interactive and no command, as the job."), {}, keeps(&S::hasBoard)},
        {{u"logdir"_s}, u"DIR"_s, Tr::tr("Where the event files are: on a volume, or s3:// or gs://. Implies --tensorboard."), Field::LogDir, keepsForBoard(&S::logDir)},
        {{u"tensorboard-image"_s}, u"IMAGE"_s, Tr::tr("The image that has TensorBoard. Implies --tensorboard."), Field::BoardImage, keepsForBoard(&S::boardImage)},
        {{u"bucket-secret"_s}, u"SECRET"_s, Tr::tr("The Secret with the login for a --logdir in a bucket."), Field::BucketSecret, keepsForBoard(&BucketAccess::secret)},
        {{u"bucket-endpoint"_s}, u"URL"_s, Tr::tr("The S3 server of a --logdir in a bucket."), Field::BucketEndpoint, keepsForBoard(&BucketAccess::endpoint)},

        {{u"image-pull-secret"_s}, u"SECRET"_s, Tr::tr("The Secret with the registry's login."), Field::PullSecret, keeps(&S::pullSecret)},
        {{u"image-pull-policy"_s}, u"POLICY"_s, Tr::tr("Always, IfNotPresent or Never."), Field::PullPolicy, keeps(&S::pullPolicy)},
        {{u"run-as-uid"_s}, u"ID"_s, Tr::tr("The user to run as."), Field::User, keeps(&S::user)},
        {{u"run-as-gid"_s}, u"ID"_s, Tr::tr("The group to run as."), Field::Group, keeps(&S::group)},
        {{u"run-as-user"_s}, {}, Tr::tr("Run with the IDs that you have on this computer. Implies --create-home-dir."), {}, does(readLocalUser)},
        {{u"fs-group"_s}, u"ID"_s, Tr::tr("The group that Kubernetes gives the claims' files to."), Field::FsGroup, keeps(&S::fsGroup)},
        {{u"backoff-limit"_s}, u"N"_s, Tr::tr("Retries after a failure."), Field::Retries, keeps(&S::retries)},
        {{u"time-limit"_s}, u"TIME"_s, Tr::tr("Stop the job this long after submission, such as 12h."), Field::TimeLimit, keeps(&S::timeLimit)},

    } + extraFlagRows() + QList<Flag>{
        {{u"user"_s, u"u"_s}, u"NAME"_s, Tr::tr("YARN: the user in the containers' host names; by default, you."), Field::HadoopUser, keeps(&H::user)},
        {{u"domain"_s}, u"DOMAIN"_s, Tr::tr("YARN: the domain of its Registry DNS; by default, the cluster's own setting."), Field::Domain, keeps(&H::domain)},
        {{u"distributed"_s}, {}, Tr::tr("YARN: give the master, worker and ps components a TF_CONFIG."), {}, keeps(&H::isDistributed)},
        {{u"docker-network"_s}, u"NAME"_s, Tr::tr("YARN: the Docker network of its containers; by default, the cluster's."), Field::Domain, keeps(&H::network)},
        {{u"principal"_s}, u"NAME"_s, Tr::tr("YARN: the job's Kerberos principal, such as me/_HOST@EXAMPLE.COM."), Field::Principal, keeps(&H::principal)},
        {{u"keytab"_s}, u"URL"_s, Tr::tr("YARN: the principal's keytab, on the nodes or in HDFS."), Field::Keytab, keeps(&H::keytab)},
        {{u"kerberos"_s}, {}, Tr::tr("YARN: the cluster is secure, so the job needs a principal and krb5.conf."), {}, keeps(&H::isSecure)},
        {{u"remote-conf-path"_s, u"remote_conf_path"_s}, u"URL"_s, Tr::tr("YARN: the folder with core-site.xml, hdfs-site.xml and presetup-tf.sh."), Field::RemoteConf, keeps(&H::remoteConf)},

        // Older spellings, and what inParserNotation() turns others into.
        {{u"args"_s}, u"WORD"_s},
        {{u"command-word"_s}, u"WORD"_s},
        {{u"no-home-dir"_s}},
        {{u"docker_image"_s}, u"IMAGE"_s, {}, {}, {keeps(&S::image).read}},
        {{u"env"_s}, u"LIST"_s, {}, {}, {readVariableList}},
        {{u"backoffLimit"_s}, u"N"_s, {}, {}, {keeps(&S::retries).read}},
        {{u"always-pull-image"_s}, {}, {}, {}, sets(&S::pullPolicy, u"Always"_s)},
        {{u"local-image"_s}, {}, {}, {}, sets(&S::pullPolicy, u"Never"_s)},
        {{u"loglevel"_s}, u"LEVEL"_s, {}, {}, does(readLogLevel)},

        {{u"template"_s}, u"NAME"_s, {}, {}, refuses(Tr::tr("Run:ai's templates are not read. Give the template's values as flags, or one of gpuperch's own with -f."))},
        {{u"replicas"_s}, u"N"_s, {}, {}, refuses(Tr::tr("This belongs to Run:ai's inference workloads. For several pods, use --parallelism."))},
        {{u"inference"_s}, {}, {}, {}, refuses(Tr::tr("This needs Run:ai's own workload kinds. For a server, use --interactive."))},
        {{u"elastic"_s}, {}, {}, {}, refuses(Tr::tr("This needs Run:ai's own workload kinds. Leave it out."))},
        {{u"mps"_s}, {}, {}, {}, refuses(Tr::tr("This needs Run:ai's own workload kinds. Leave it out."))},
        {{u"old-job"_s}, {}, {}, {}, does([](SubmitLine &line, const QString &) { line.warnings.append(Tr::tr("--old-job is not needed: every job is a plain Kubernetes Job.")); })},
    };
    // clang-format on
    return table;
}

const Flag *flagNamed(const QString &name)
{
    const auto flag =
        std::ranges::find_if(submitFlags(), [&name](const Flag &each) { return each.names.contains(name); });
    return flag == submitFlags().end() ? nullptr : &*flag;
}

Problems refuseFlags(const JobSpec &spec, const std::function<QString(const Flag &)> &whyNot)
{
    Problems problems;
    for (const Flag &flag : submitFlags()) {
        const QString reason = flag.action.write && !flag.action.write(spec, {}).isEmpty() ? whyNot(flag) : QString();
        if (reason.isEmpty())
            continue;
        const bool isNamedByItsField = flag.names.contains(flagFor(flag.field).mid(2));
        Problem problem{flag.field, isNamedByItsField ? reason : flag.spelling() + ": "_L1 + reason};
        // The wizard has no editor for it, so a pasted command or a template could not be mended otherwise.
        if (flag.action.clear)
            problem.fixes.append({Tr::tr("Leave out %1").arg(flag.spelling()), flag.action.clear});
        problems.append(problem);
    }
    return problems;
}

} // namespace gpuperch
