#include "models/planning/validation.h"

#include "base/duration.h"
#include "base/quantity.h"
#include "base/text.h"
#include "models/domain/names.h"
#include "models/formats/flags/submitflags.h"
#include "models/planning/extrasrules.h"
#include "models/planning/runrules.h"
#include "models/planning/volumerules.h"
#include "models/rules/input/byteamounts.h"
#include "models/rules/input/logdir.h"
#include "models/rules/input/secrets.h"

#include <QRegularExpression>
#include <QSet>

namespace gpuperch {
namespace {

using Text = QString JobSpec::*;

constexpr qint64 maxGpus = 1024;

Fix setTo(Text member, const QString &value)
{
    return {Tr::tr("Use %1").arg(value), [member, value](JobSpec &spec) { spec.*member = value; }};
}

void checkNames(const JobSpec &spec, Problems &problems)
{
    if (spec.name.isEmpty()) {
        problems.append({Field::Name, Tr::tr("Give the job a name.")});
    } else if (!isLabelName(spec.name)) {
        Problem problem{Field::Name, Tr::tr("“%1” cannot name a job. Use at most 63 lower-case letters, digits and "
                                            "hyphens, starting and ending with a letter or digit.")
                                         .arg(oneLine(spec.name, 80))};
        if (const QString nearest = toLabelName(spec.name); !nearest.isEmpty())
            problem.fixes.append(setTo(&JobSpec::name, nearest));
        problems.append(problem);
    }
    if (!isLabelName(spec.nameSpace)) {
        problems.append(
            {Field::Namespace,
             Tr::tr("“%1” cannot name a namespace. Use lower-case letters, digits and hyphens.").arg(spec.nameSpace)});
    }
}

void checkImage(Field field, const QString &image, Problems &problems)
{
    // The grammar of a container image reference: [host[:port]/]path[:tag][@digest].
    static const QRegularExpression reference(
        uR"(\A(?:(?:localhost|[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+|[A-Za-z0-9-]+(?=:))(?::[0-9]+)?/)?)"
        uR"(([a-z0-9]+(?:(?:\.|__?|-+)[a-z0-9]+)*)(?:/(?1))*(?::\w[\w.-]{0,127})?(?:@[a-z0-9]+:[0-9a-f]{32,})?\z)"_s);
    if (!image.isEmpty() && (image.size() > 512 || !reference.match(image).hasMatch())) {
        problems.append({field, Tr::tr("“%1” is not an image name. Write it like pytorch/pytorch:2.4.0 or "
                                       "registry.example:5000/team/model:1.0, with the path in lower case.")
                                    .arg(oneLine(image, 120))});
    }
}

void checkContainer(const JobSpec &spec, Problems &problems)
{
    if (spec.image.isEmpty() && !spec.isBoardItself())
        problems.append({Field::Image, Tr::tr("Give the image to run, such as pytorch/pytorch:2.4.0.")});
    checkImage(Field::Image, spec.image, problems);
    if (spec.replacesEntrypoint && spec.words.value(0).isEmpty())
        problems.append({Field::Command, Tr::tr("The command is empty. Give the program to run.")});
    if (!spec.workingDir.isEmpty() && !spec.workingDir.startsWith(u'/'))
        problems.append({Field::WorkingDir, Tr::tr("“%1” must be a full path, starting with /.").arg(spec.workingDir)});
    if (!spec.pullSecret.isEmpty() && !isObjectName(spec.pullSecret))
        problems.append(
            {Field::PullSecret, Tr::tr("Give the name of a Secret: lower-case letters, digits and hyphens.")});
    if (!QStringList{{}, u"Always"_s, u"IfNotPresent"_s, u"Never"_s}.contains(spec.pullPolicy)) {
        problems.append({Field::PullPolicy,
                         Tr::tr("“%1” is not a pull policy. Use Always, IfNotPresent or Never.").arg(spec.pullPolicy)});
    }
}

// A wrong name is not repeated in the message: it may be a value, or a password, typed in the wrong box.
void checkEnvironment(const JobSpec &spec, Problems &problems)
{
    static const QRegularExpression variableName(uR"(\A[A-Za-z_][A-Za-z0-9_.-]*\z)"_s);
    static const QRegularExpression secretKey(uR"(\A[A-Za-z0-9_.-]+\z)"_s);
    QSet<QString> seen;
    const auto check = [&](Field field, qsizetype row, const QString &name, QString fault = {}) {
        if (!variableName.match(name).hasMatch())
            fault = Tr::tr("A variable's name must be letters, digits and underscores, not starting with a digit.");
        else if (seen.contains(name))
            fault = Tr::tr("%1 is set twice. Remove one.").arg(name);
        else if ((spec.hasBoard || spec.isRun()) && name == "TENSORBOARD_LOG_DIR"_L1)
            fault = Tr::tr("%1 is set from the logs directory. Remove it here.").arg(name);
        seen.insert(name);
        if (!fault.isEmpty())
            problems.append({.field = field, .message = fault, .row = row});
    };
    for (qsizetype row = 0; row < spec.environment.size(); ++row) {
        const Variable &variable = spec.environment[row];
        const bool isReference = variable.value.startsWith(secretReferencePrefix);
        check(Field::Environment, row, variable.name,
              isReference ? Tr::tr("To take a value from a Secret, use “Variables from Secrets” under Advanced.")
              : isWithheld(variable) ? withheldMessage(variable.name)
                                     : QString());
    }
    for (qsizetype row = 0; row < spec.secretEnvironment.size(); ++row) {
        const auto &[name, secret, key] = spec.secretEnvironment[row];
        const bool isComplete = isObjectName(secret) && secretKey.match(key).hasMatch();
        check(Field::SecretEnvironment, row, name,
              isComplete ? QString() : Tr::tr("%1 needs the name of a Secret and one of its keys.").arg(name));
    }
}

void gpuCheckResult(const JobSpec &spec, Problems &problems)
{
    if (spec.gpus.isEmpty())
        return;
    const std::optional<Quantity> gpus = Quantity::parse(spec.gpus);
    if (!gpus || gpus->thousandths < 0 || spec.gpuCount() > maxGpus) {
        problems.append(
            {Field::Gpus,
             Tr::tr("“%1” is not a number of GPUs. Use 0 to %2.").arg(spec.gpus, QString::number(maxGpus))});
    } else if (!gpus->isWhole() && spec.gpuCount() > 0) {
        problems.append({Field::Gpus,
                         Tr::tr("%1 is not possible: ask for whole GPUs, or for a fraction of one.").arg(spec.gpus),
                         Problem::Invalid,
                         {setTo(&JobSpec::gpus, QString::number(spec.gpuCount() + 1))}});
    } else if (spec.isBoardItself() && spec.gpuCount() > 0) {
        problems.append({Field::Gpus,
                         Tr::tr("This job only runs TensorBoard, so it would hold %1 for nothing.")
                             .arg(gpuCountText(gpus->toDouble())),
                         Problem::Warning,
                         {{Tr::tr("Use no GPU"), [](JobSpec &fixed) { fixed.gpus.clear(); }}}});
    }
}

void checkAmounts(const JobSpec &spec, Problems &problems)
{
    const auto checkCores = [&](Field field, const QString &text) {
        if (!text.isEmpty() && Quantity::parse(text).value_or(Quantity()) <= Quantity())
            problems.append({field, Tr::tr("“%1” is not a number of cores. Write it like 4, 0.5 or 500m.").arg(text)});
    };
    const auto checkMemory = [&](Field field, Text member) {
        const auto set = [member](JobSpec &fixed, const QString &value) { fixed.*member = value; };
        if (const auto problem = (spec.*member).isEmpty() ? std::nullopt : checkBytes(field, spec.*member, set))
            problems.append(*problem);
    };
    const auto checkLimit = [&](Field field, const QString &request, Text limitMember) {
        const std::optional<Quantity> limit = Quantity::parse(spec.*limitMember);
        const bool isJudged = std::ranges::find(problems, field, &Problem::field) != problems.end();
        if (!isJudged && limit && limit < Quantity::parse(request)) {
            problems.append(
                {field,
                 Tr::tr("The limit %1 is below the request %2, which is what the job reserves. Raise the limit.")
                     .arg(spec.*limitMember, request),
                 Problem::Invalid,
                 {setTo(limitMember, request)}});
        }
    };
    checkCores(Field::Cpu, spec.cpu);
    checkCores(Field::CpuLimit, spec.cpuLimit);
    checkLimit(Field::CpuLimit, spec.cpu, &JobSpec::cpuLimit);
    checkMemory(Field::Memory, &JobSpec::memory);
    checkMemory(Field::MemoryLimit, &JobSpec::memoryLimit);
    checkLimit(Field::MemoryLimit, spec.memory, &JobSpec::memoryLimit);
    checkMemory(Field::SharedMemory, &JobSpec::sharedMemorySize);
}

void checkRunning(const JobSpec &spec, Problems &problems)
{
    const auto checkCount = [&problems](Field field, const QString &text, const QString &example) {
        if (!text.isEmpty() && !isCount(text))
            problems.append({field, Tr::tr("“%1” is not a whole number from 0 up, such as %2.").arg(text, example)});
    };
    checkCount(Field::User, spec.user, u"1000"_s);
    checkCount(Field::Group, spec.group, u"1000"_s);
    checkCount(Field::FsGroup, spec.fsGroup, u"1000"_s);
    checkCount(Field::Retries, spec.retries, u"3"_s);
    if (!spec.timeLimit.isEmpty() && parseDuration(spec.timeLimit).value_or(std::chrono::seconds()).count() <= 0) {
        problems.append({Field::TimeLimit,
                         Tr::tr("“%1” is not a length of time. Write it like 90m, 12h or 2d.").arg(spec.timeLimit)});
    }
}

void checkBoard(const JobSpec &spec, Problems &problems)
{
    if (!spec.hasBoard)
        return;
    problems += checkLogDir(spec);
    if (const QString fault = bucketAccessFault(spec.bucket); !fault.isEmpty())
        problems.append(
            {fault == endpointFault(spec.bucket.endpoint) ? Field::BucketEndpoint : Field::BucketSecret, fault});
    if (spec.bucket != BucketAccess() && !isBucketUrl(spec.logDir)) {
        problems.append({Field::LogDir,
                         Tr::tr("The bucket's Secret and endpoint are not used, since the logs directory is "
                                "not an s3:// or gs:// URL."),
                         Problem::Warning});
    }
    checkImage(Field::BoardImage, spec.boardImage, problems);
    if (spec.isBoardItself() && !spec.image.isEmpty() && !spec.boardImage.isEmpty() && spec.image != spec.boardImage) {
        problems.append(
            {Field::BoardImage,
             Tr::tr("This job only runs TensorBoard, so it uses %1 and not %2.").arg(spec.boardImage, spec.image),
             Problem::Warning});
    }
}

void checkPorts(const JobSpec &spec, Problems &problems)
{
    QStringList seen;
    for (qsizetype row = 0; row < spec.ports.size(); ++row) {
        const auto &[outer, container] = spec.ports[row];
        const bool picksFreePort = outer == u"0" && spec.serviceType == ServiceType::PortForward;
        QString fault;
        if (!isPortNumber(container) || !(outer.isEmpty() || picksFreePort || isPortNumber(outer)))
            fault = Tr::tr("“%1” is not a port. Use 1 to 65535.").arg(isPortNumber(container) ? outer : container);
        else if (seen.contains(container))
            fault = Tr::tr("The port %1 is given twice. Remove one.").arg(container);
        seen.append(container);
        if (!fault.isEmpty())
            problems.append({.field = Field::Ports, .message = fault, .row = row});
    }
    if (spec.serviceType != ServiceType::None && spec.ports.isEmpty())
        problems.append({Field::ServiceType, Tr::tr("There is no port to reach. Add one.")});
    if (spec.serviceType == ServiceType::None && !spec.ports.isEmpty())
        problems.append(
            {Field::ServiceType,
             Tr::tr("With no service type, the ports are only declared, and not opened outside the cluster."),
             Problem::Warning});
}

Problems validateRoles(const JobSpec &spec, const ClusterFacts &facts)
{
    Problems problems;
    for (const Role &role : spec.roles) {
        const JobSpec replica = spec.forRole(role);
        for (const Problem &problem : validate(replica, facts)) {
            if (std::ranges::find(problems, problem.message, &Problem::message) == problems.end())
                problems.append(problem);
        }
    }
    const auto isTensorFlows = [](const Role &role) { return role.name != u"worker" && role.name != u"master"; };
    if (spec.framework == Framework::PyTorch && std::ranges::any_of(spec.roles, isTensorFlows))
        problems.append(
            {Field::Framework,
             Tr::tr("PyTorch has no chief, parameter servers or evaluators. Leave them out, or use TensorFlow."),
             Problem::Invalid,
             {{Tr::tr("Use TensorFlow"), [](JobSpec &fixed) { fixed.framework = Framework::TensorFlow; }}}});
    if (spec.replicasOf(u"chief"_s) > 0 && spec.replicasOf(u"master"_s) > 0)
        problems.append({Field::Framework, Tr::tr("A chief and a master do the same work. Keep one.")});
    if (spec.podCount() > maxReplicas)
        problems.append({Field::Workers, Tr::tr("A job may have up to %1 pods. Ask for fewer.").arg(maxReplicas)});
    if (std::ranges::all_of(spec.roles, &Role::isParameterServer))
        problems.append({Field::Workers, Tr::tr("Parameter servers alone would never finish. Add a worker.")});
    if (!spec.extras.completions.isEmpty() || !spec.extras.parallelism.isEmpty())
        problems.append({Field::Extras, Tr::tr("--completions and --parallelism do not go with a distributed job, "
                                               "whose roles say how many pods there are. Leave them out.")});
    return problems;
}

} // namespace

Problems validate(const JobSpec &spec, const ClusterFacts &facts)
{
    if (!spec.roles.isEmpty())
        return validateRoles(spec, facts);

    Problems problems;
    checkNames(spec, problems);
    checkContainer(spec, problems);
    problems += checkCode(spec);
    checkEnvironment(spec, problems);
    gpuCheckResult(spec, problems);
    checkAmounts(spec, problems);
    problems += checkVolumes(spec, facts);
    checkPorts(spec, problems);
    checkBoard(spec, problems);
    checkRunning(spec, problems);
    problems += checkExtras(spec);
    return problems;
}

} // namespace gpuperch
