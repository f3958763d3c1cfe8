#include "yarn/submit/servicerules.h"

#include "base/json.h"
#include "base/quantity.h"
#include "models/domain/names.h"
#include "models/formats/flags/flagtable.h"
#include "models/planning/validation.h"
#include "models/rules/input/logdir.h"
#include "yarn/services/service.h"
#include "yarn/services/wiring.h"

#include <QRegularExpression>

namespace gpuperch::yarn {

namespace {

bool isLike(const QString &text, const QString &pattern)
{
    return QRegularExpression(QRegularExpression::anchoredPattern(pattern)).match(text).hasMatch();
}

bool isFileAddress(const QString &text)
{
    return isLike(text, uR"(([a-z][a-z0-9]*://)?[^\s$]*/[^\s$]*)"_s)
           && (text.startsWith(u'/') || text.contains("://"_L1));
}

QString whyYarnRefuses(const Flag &flag)
{
    return flag.isSupportedBy(yarnCapabilities()) ? QString() : Tr::tr("YARN cannot honour this. Leave it out.");
}

// The rules that hold on every cluster. What YARN judges by its own is replaced with something that passes.
Problems commonProblemsOf(JobSpec spec)
{
    spec.nameSpace = u"default"_s;
    spec.image = spec.image.isEmpty() ? u"none"_s : spec.image;
    spec.extras = {};
    spec.hasBoard = false;
    return validate(spec, {});
}

void checkWholeAmounts(const JobSpec &spec, Problems &problems)
{
    if (spec.gpuFraction() > 0)
        problems.append({Field::Gpus, Tr::tr("YARN hands out only whole GPUs. Ask for 1.")});
    if (!Quantity::parse(spec.cpu).value_or(Quantity()).isWhole())
        problems.append({Field::Cpu, Tr::tr("YARN hands out only whole cores. Round it up.")});
}

void checkMounts(const JobSpec &spec, Problems &problems)
{
    for (qsizetype row = 0; row < spec.volumes.size(); ++row) {
        const Volume &volume = spec.volumes[row];
        if (volume.kind != Volume::HostPath)
            problems.append({Field::Volumes,
                             Tr::tr("YARN mounts only folders of the node. Give one that every node has."),
                             Problem::Invalid,
                             {},
                             row});
        else if (!isLike(volume.source + volume.mountPath, u"[^,:]*"_s))
            problems.append({Field::Volumes,
                             Tr::tr("YARN cannot mount a path with a comma or a colon."),
                             Problem::Invalid,
                             {},
                             row});
    }
}

void checkHadoopOptions(const JobSpec &spec, Problems &problems)
{
    const HadoopOptions &options = spec.hadoop;
    const auto check = [&problems](Field field, const QString &text, bool isRight, const QString &example) {
        if (!text.isEmpty() && !isRight)
            problems.append({field, Tr::tr("“%1” is not possible. Write it like %2.").arg(oneLine(text, 80), example)});
    };
    check(Field::HadoopUser, options.user, isLike(options.user, uR"([\w.-]+)"_s), u"student"_s);
    check(Field::Domain, options.domain, isObjectName(options.domain.toLower()), u"yarn.example.com"_s);
    check(Field::Principal, options.principal, isLike(options.principal, uR"([^\s/@]+/[^\s/@]+(@[^\s/@]+)?)"_s),
          u"student/_HOST@EXAMPLE.COM"_s);
    check(Field::Keytab, options.keytab, isFileAddress(options.keytab), u"hdfs:///user/student/student.keytab"_s);
    check(Field::RemoteConf, options.remoteConf, isFileAddress(options.remoteConf), u"hdfs:///etc/tf-configs"_s);
    if (!isLike(spec.extras.queue, uR"([\w.-]*)"_s))
        problems.append({Field::Extras, Tr::tr("--queue: “%1” cannot name a queue. “gpuperch queues” lists them.")
                                            .arg(oneLine(spec.extras.queue, 80))});
}

void checkComponents(const Service &service, const JobSpec &spec, Problems &problems)
{
    const QStringList names = service.componentNames();
    if (names.isEmpty())
        problems.append({Field::None, Tr::tr("The specification has no components. Add one.")});
    if (names.contains(spec.name))
        problems.append({Field::Name,
                         Tr::tr("YARN does not let a job share the name %1 with one of its components. Choose another.")
                             .arg(spec.name)});
    bool lacksCommand = false;
    for (const QString &name : names) {
        if (!isLike(name, u"[a-z][a-z0-9-]*"_s) || names.count(name) > 1)
            problems.append({Field::None, Tr::tr("“%1” cannot name a component. Give each a name of its own, in "
                                                 "lower-case letters, digits and hyphens.")
                                              .arg(oneLine(name, 80))});
        else if (textAt(service.component(name), "launch_command").isEmpty()
                 && (!spec.origin || service.imageOf(name).isEmpty()))
            lacksCommand = true;
    }
    if (lacksCommand)
        problems.append({Field::Command, Tr::tr("YARN needs the whole command, such as: python train.py")});
}

void checkBoardOf(const Service &service, const JobSpec &spec, Problems &problems)
{
    const QString logDir = effectiveLogDir(spec);
    const bool isUrl = logDir.contains("://"_L1);
    if (logDir.isEmpty() ? service.logDir().isEmpty() : !isFileAddress(QString(logDir).remove(u' ')))
        problems.append(
            {Field::LogDir, Tr::tr("Give the logs directory: an hdfs:// URL, or a full path that every node shares.")});
    else if (!isUrl && !spec.origin && !spec.image.isEmpty() && logVolumeIndex(spec) < 0)
        problems.append(
            {Field::LogDir,
             Tr::tr("%1 is not on a volume, so TensorBoard could not see it. Mount it, or use an hdfs:// URL.")
                 .arg(logDir)});
}

} // namespace

SubmitCapabilities yarnCapabilities()
{
    using enum Field;
    return {.fields = {Name,       Image,     Command,   WorkingDir, Environment,
                       Gpus,       Cpu,       Memory,    Volumes,    LogDir,
                       BoardImage, TimeLimit, Workers,   Framework,  ParameterServers,
                       HadoopUser, Domain,    Principal, Keytab,     RemoteConf,
                       Sweep,      Output},
            .extraFlags = {u"queue"_s},
            .volumeKinds = {Volume::HostPath},
            .notation = u"JSON"_s,
            .leadRole = u"master"_s,
            .extrasExample = u"--queue research"_s};
}

Problems checkSpec(const JobSpec &spec)
{
    Problems problems = refuseFlags(spec, whyYarnRefuses);
    if (!spec.secretEnvironment.isEmpty()) {
        problems.append({Field::SecretEnvironment,
                         Tr::tr("YARN has no Secrets. Have the program read a file instead."),
                         Problem::Invalid,
                         {{Tr::tr("Leave them out"), [](JobSpec &fixed) { fixed.secretEnvironment.clear(); }}}});
    }
    checkMounts(spec, problems);
    if (!problems.isEmpty())
        return problems;
    problems = commonProblemsOf(spec);
    if (isLabelName(spec.name) && spec.name[0].isDigit())
        problems.append({Field::Name, Tr::tr("On YARN, a job's name must start with a letter.")});
    for (const Role &role : spec.roles.isEmpty() ? QList{Role()} : spec.roles.first(1))
        checkWholeAmounts(spec.forRole(role), problems);
    checkHadoopOptions(spec, problems);
    return problems;
}

Problems checkService(const Service &service, const JobSpec &spec)
{
    Problems problems;
    checkComponents(service, spec, problems);
    if (spec.hasBoard)
        checkBoardOf(service, spec, problems);
    const bool hasImage = !service.imageOf(service.leader()).isEmpty();
    if (!spec.volumes.isEmpty() && !hasImage)
        problems.append(
            {Field::Volumes,
             Tr::tr("Only a job with an image has volumes; a plain command sees the node's folders as they are.")});
    if (hasImage && !spec.words.isEmpty() && !spec.replacesEntrypoint)
        problems.append({Field::Command,
                         Tr::tr("YARN does not use the image's entrypoint, so this runs as the whole command."),
                         Problem::Warning});

    const Json login = service.at("kerberos_principal"_L1);
    const bool hasPrincipal = !textAt(login, "principal_name").isEmpty();
    if (!hasPrincipal && (spec.hadoop.isSecure || !spec.hadoop.keytab.isEmpty()))
        problems.append(
            {Field::Principal,
             Tr::tr("A job on a secure cluster needs a principal, such as student/_HOST@EXAMPLE.COM. Give one, or get "
                    "a ticket with kinit. A dry run reads the ticket only with --dry-run=server.")});
    if (spec.hadoop.isDistributed && (rolesIn(service).isEmpty() || (spec.roles.isEmpty() && !spec.origin)))
        problems.append(
            {Field::Workers,
             Tr::tr("--distributed needs workers, or a specification with components named master, worker or ps.")});
    if (service.variable(u"TF_CONFIG"_s).contains("${DOMAIN}"_L1))
        problems.append({Field::Domain,
                         Tr::tr("The workers find each other only if the cluster has Registry DNS. With no --domain, "
                                "its own setting is used."),
                         Problem::Warning});
    return problems;
}

} // namespace gpuperch::yarn
