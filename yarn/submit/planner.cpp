#include "yarn/submit/planner.h"

#include "models/duration.h"
#include "models/import/servicespec.h"
#include "models/quantity.h"
#include "models/shellwords.h"
#include "models/submit/copies.h"
#include "models/submit/logdir.h"
#include "yarn/api/replies.h"
#include "yarn/submit/escaping.h"
#include "yarn/submit/service.h"
#include "yarn/submit/serviceoutput.h"
#include "yarn/submit/servicerules.h"
#include "yarn/submit/wiring.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace gpuperch::yarn {

namespace {

constexpr auto endsService = "yarn.service.container-state-report-as-service-state"_L1;
constexpr auto setUpScript = "presetup-tf.sh"_L1;

QStringList endsServicePath()
{
    return {u"configuration"_s, u"properties"_s, endsService};
}

// YARN appends its redirections, which would catch only the last of several commands.
QString precededBy(const QString &first, const QString &command)
{
    return u"( %1 && %2 )"_s.arg(first, command);
}

void setImage(Service &service, const QString &component, const QString &image)
{
    if (!image.isEmpty())
        service.setIn(component, {u"artifact"_s}, QJsonObject{{u"id"_s, image}, {u"type"_s, u"DOCKER"_s}});
}

void describeComponent(Service &service, const QString &name, const JobSpec &spec)
{
    setImage(service, name, spec.image);
    QString command = spec.words.isEmpty() ? service.component(name)["launch_command"_L1].toString()
                                           : forLaunchScript(joinShellWords(spec.words));
    if (!spec.workingDir.isEmpty() && !command.isEmpty())
        command = precededBy(forLaunchScript(joinShellWords({u"cd"_s, spec.workingDir})), command);
    if (!command.isEmpty())
        service.setIn(name, {u"launch_command"_s}, command);
    if (const std::optional<Quantity> cores = Quantity::parse(spec.cpu))
        service.setIn(name, {u"resource"_s, u"cpus"_s}, cores->thousandths / 1000);
    if (const std::optional<Quantity> bytes = Quantity::parse(spec.memory))
        service.setIn(name, {u"resource"_s, u"memory"_s},
                      QString::number((bytes->thousandths / 1000 + (1 << 20) - 1) >> 20));
    // A cluster without GPUs refuses even a request for none.
    if (!spec.gpus.isEmpty())
        service.setIn(name, {u"resource"_s, u"additional"_s, gpuResource},
                      spec.gpuCount() > 0 ? QJsonValue(QJsonObject{{u"value"_s, spec.gpuCount()}})
                                          : QJsonValue::Undefined);
}

void addComponents(Service &service, const JobSpec &spec)
{
    QList<Role> roles = spec.roles;
    const QJsonObject model = service.component(service.leader()).toObject();
    for (const QString &name : service.componentNames()) {
        if (name != boardComponent && spec.replicasOf(name) == 0)
            roles.append({.name = name, .replicas = 0, .gpus = name == u"ps" ? u"0"_s : QString()});
    }
    if (roles.isEmpty() && !spec.isBoardItself() && !spec.origin)
        roles.append({u"worker"_s});
    for (const Role &role : std::as_const(roles)) {
        const bool isNew = !service.has(role.name);
        for (const QString &key :
             isNew ? QStringList{u"artifact"_s, u"launch_command"_s, u"resource"_s} : QStringList())
            service.setIn(role.name, {key}, model[key]);
        if (role.replicas > 0)
            service.setIn(role.name, {u"number_of_containers"_s}, role.replicas);
        JobSpec replica = spec.forRole(role);
        if (role.replicas == 0 && role.isParameterServer())
            replica.gpus.clear();
        describeComponent(service, role.name, replica);
        for (const auto &[name, value] : role.environment)
            service.setIn(role.name, {u"configuration"_s, u"env"_s, name}, forLaunchScript(value));
    }
}

void addBoard(Service &service, const JobSpec &spec)
{
    if (const QString logDir = effectiveLogDir(spec); !logDir.isEmpty())
        service.setVariable(logDirVariable, forLaunchScript(logDir));
    if (!service.has(boardComponent)) {
        const QString image = spec.image.isEmpty() ? service.imageOf(service.leader()) : spec.image;
        // Plain commands share their node's ports.
        const int port = image.isEmpty() ? 6007 + qChecksum(spec.name.toUtf8()) % 900 : 6006;
        service.setIn(
            boardComponent, {u"launch_command"_s},
            forLaunchScript(uR"(tensorboard --logdir "$%1" --host 0.0.0.0 --port %2)"_s.arg(logDirVariable).arg(port)));
        setImage(service, boardComponent, image);
    }
    if (spec.isBoardItself())
        describeComponent(service, boardComponent, spec);
    setImage(service, boardComponent, spec.boardImage);
}

void addMount(Service &service, const QString &mount)
{
    QStringList mounts =
        service.variable(mountsVariable).split(u',', Qt::SkipEmptyParts) + QStringList{forLaunchScript(mount)};
    mounts.removeDuplicates();
    service.setVariable(mountsVariable, mounts.join(u','));
}

void addRemoteConfiguration(Service &service, const JobSpec &spec)
{
    QMap<QString, QString> places{{u"core-site.xml"_s, u"/etc/hadoop/conf/core-site.xml"_s},
                                  {u"hdfs-site.xml"_s, u"/etc/hadoop/conf/hdfs-site.xml"_s},
                                  {setUpScript, {}}};
    if (spec.hadoop.isSecure || !spec.hadoop.principal.isEmpty())
        places.insert(u"krb5.conf"_s, u"/etc/krb5.conf"_s);
    const QString &folder = spec.hadoop.remoteConf;
    const bool hasImage = !service.imageOf(service.leader()).isEmpty();
    QJsonArray files;
    for (const QJsonObject &file : objectsIn(service.at("configuration"_L1)["files"_L1])) {
        if (!places.contains(file["dest_file"_L1].toString()))
            files.append(file);
    }
    for (const auto [name, place] : places.asKeyValueRange()) {
        files.append(QJsonObject{{u"type"_s, u"STATIC"_s},
                                 {u"dest_file"_s, name},
                                 {u"src_file"_s, QString(folder.endsWith(u'/') ? folder : folder + u'/') + name}});
        if (hasImage && !place.isEmpty())
            addMount(service, u"%1:%2:ro"_s.arg(name, place));
    }
    service.set({u"configuration"_s, u"files"_s}, files);
    // Hadoop's client looks up the user that YARN runs the container as.
    for (const QString &file : hasImage ? QStringList{u"/etc/passwd"_s, u"/etc/group"_s} : QStringList())
        addMount(service, u"%1:%1:ro"_s.arg(file));
    for (const QString &name : service.componentNames()) {
        if (const QString command = service.component(name)["launch_command"_L1].toString();
            !command.isEmpty() && !command.contains(setUpScript))
            service.setIn(name, {u"launch_command"_s}, precededBy(". ./"_L1 + setUpScript, command));
    }
}

/// The properties that belong to one submission.
QList<std::pair<QString, QString>> marksOf(const JobSpec &spec)
{
    return {{sweepProperty, spec.sweepName},
            {sweepMarkProperty, spec.sweepMark},
            {numberedProperty, hasNumberOfOurs(spec) ? u"true"_s : QString()},
            {readsProperty, spec.reads.join(u'\n')},
            {writesProperty, spec.writes.join(u'\n')}};
}

void makeFoldersFirst(Service &service, const QStringList &folders)
{
    const QString mkdir = forLaunchScript(joinShellWords(QStringList{u"mkdir"_s, u"-p"_s} + folders));
    for (const QString &name : service.componentNames()) {
        const QString command = service.component(name)["launch_command"_L1].toString();
        if (!folders.isEmpty() && name != boardComponent && !command.isEmpty())
            service.setIn(name, {u"launch_command"_s}, precededBy(mkdir, command));
    }
}

void addOptions(Service &service, const JobSpec &spec)
{
    const QString &queue = spec.extras.queue;
    const QString &keytab = spec.hadoop.keytab;
    service.set({u"name"_s}, spec.name);
    service.set({u"queue"_s}, queue.isEmpty()
                                  ? QJsonValue::Undefined
                                  : QJsonValue(queue.contains(u'.') ? "root."_L1 + queueNameOf(queue) : queue));
    if (const std::optional<std::chrono::seconds> limit = parseDuration(spec.timeLimit))
        service.set({u"lifetime"_s}, qint64{limit->count()});
    if (!spec.hadoop.principal.isEmpty())
        service.set({u"kerberos_principal"_s, u"principal_name"_s}, spec.hadoop.principal);
    if (!keytab.isEmpty())
        service.set({u"kerberos_principal"_s, u"keytab"_s}, keytab.startsWith(u'/') ? "file://"_L1 + keytab : keytab);
    for (const auto &[name, value] : marksOf(spec)) {
        if (!value.isEmpty())
            service.set({u"configuration"_s, u"properties"_s, name}, value);
    }
    for (const Volume &volume : spec.volumes)
        addMount(service, u"%1:%2:%3"_s.arg(volume.source, volume.mountPath, volume.readOnly ? u"ro"_s : u"rw"_s));
    if (!spec.hadoop.remoteConf.isEmpty())
        addRemoteConfiguration(service, spec);
}

void fillInDefaults(Service &service, const JobSpec &spec)
{
    service.set({u"version"_s}, service.at("version"_L1).toString(u"1"_s));
    for (const QString &name : service.componentNames()) {
        const QJsonValue component = service.component(name);
        if (component["number_of_containers"_L1].isUndefined())
            service.setIn(name, {u"number_of_containers"_s}, 1);
        // YARN's own default would run finished training again. A TensorBoard that keeps failing must not end it.
        if (component["restart_policy"_L1].isUndefined())
            service.setIn(name, {u"restart_policy"_s},
                          spec.type == JobType::Interactive && name == service.leader() ? u"ALWAYS"_s : u"NEVER"_s);
        for (const auto &[key, amount] : {std::pair{u"cpus"_s, QJsonValue(1)}, {u"memory"_s, u"2048"_s}}) {
            const QJsonValue shared = service.at("resource"_L1)[key];
            if (component["resource"_L1][key].isUndefined() && component["resource"_L1]["profile"_L1].isUndefined())
                service.setIn(name, {u"resource"_s, key}, shared.isUndefined() ? amount : shared);
        }
    }
}

// Parameter servers and TensorBoard never exit, and would keep finished training running.
void endWithLeader(Service &service)
{
    const QStringList names = service.componentNames();
    const auto endsIt = [&service](const QString &name) {
        return service.component(name)["configuration"_L1]["properties"_L1].toObject().contains(endsService);
    };
    if (names.size() > 1 && (names.contains(boardComponent) || names.contains("ps"_L1))
        && std::ranges::none_of(names, endsIt))
        service.setIn(service.leader(), endsServicePath(), u"true"_s);
}

Service serviceFor(const JobSpec &spec)
{
    Service service(spec.origin ? QJsonDocument::fromJson(spec.origin->text.toUtf8()).object() : QJsonObject());
    for (const auto &[name, value] : spec.environment)
        service.setVariable(name, forLaunchScript(value));
    addComponents(service, spec);
    makeFoldersFirst(service, spec.newFolders);
    if (spec.hasBoard)
        addBoard(service, spec);
    else if (spec.origin && !spec.origin->logDir.isEmpty())
        service.removeComponent(boardComponent);
    addOptions(service, spec);
    fillInDefaults(service, spec);
    endWithLeader(service);

    const QString config = service.variable(u"TF_CONFIG"_s);
    const bool lacksConfig = config.isEmpty() && rolesIn(service).size() > 1;
    if (!spec.roles.isEmpty() || spec.hadoop.isDistributed || lacksConfig)
        wire(service, spec);
    if (service.has(boardComponent))
        service.set({u"quicklinks"_s, u"Tensorboard"_s},
                    u"http://%1:%2"_s.arg(hostOf(boardComponent, 0, spec)).arg(service.boardPort()));
    return service;
}

} // namespace

Plan planService(const JobSpec &given, const ClusterFacts &facts)
{
    OwnOutput own = withOwnServiceOutput(given);
    JobSpec &spec = own.spec;
    Plan plan{.problems = checkSpec(spec) + own.problems, .resolved = spec};
    if (spec.origin && !isServiceSpecification(spec.origin->text)) {
        plan.problems.append(
            {Field::None,
             Tr::tr("%1 was no YARN service, so only what is shown here is kept of it.").arg(spec.origin->name),
             Problem::Warning});
        spec.origin.reset();
    }
    if (!spec.hadoop.user.isEmpty() && facts.consulted && spec.hadoop.user != facts.user)
        plan.problems.append({Field::HadoopUser,
                              Tr::tr("YARN knows you as %1, and puts that name in the host names.").arg(facts.user),
                              Problem::Warning});
    if (!plan.isAcceptable())
        return plan;
    const Service service = serviceFor(spec);
    plan.problems += checkService(service, spec);
    if (plan.isAcceptable()) {
        plan.payload = service.json();
        plan.preview = plan.previewJson = QString::fromUtf8(QJsonDocument(service.json()).toJson());
    }
    return plan;
}

Plan refuseManifest()
{
    return {
        {{Field::None, Tr::tr("This is not a YARN service specification, which is a JSON object with “components”.")}}};
}

JobSpec specOfService(const QJsonObject &running)
{
    Service service(running);
    // These tell of that one run; its lifetime is what was left of it.
    for (const QString &key : {u"id"_s, u"state"_s, u"lifetime"_s, u"launch_time"_s})
        service.set({key}, QJsonValue::Undefined);
    for (const auto &[mark, value] : marksOf({})) {
        service.set({u"configuration"_s, u"properties"_s, mark}, QJsonValue::Undefined);
        for (const QString &name : service.componentNames())
            service.setIn(name, {u"configuration"_s, u"properties"_s, mark}, QJsonValue::Undefined);
    }
    for (const QString &name : service.componentNames()) {
        for (const QString &key : {u"state"_s, u"containers"_s, u"decommissioned_instances"_s})
            service.setIn(name, {key}, QJsonValue::Undefined);
    }
    // The copy's containers must find each other, and not the original's.
    for (const QString &name : {u"TF_CONFIG"_s, u"MASTER_ADDR"_s}) {
        if (QString value = service.variable(name); value.contains(u'.' + running["name"_L1].toString() + u'.'))
            service.setVariable(name, value.replace(QRegularExpression(uR"((?<=\d\.)%1(?=\.))"_s.arg(
                                                        QRegularExpression::escape(running["name"_L1].toString()))),
                                                    u"${SERVICE_NAME}"_s));
    }

    JobSpec spec = readServiceSpecification(service.json()).line.spec;
    const Service marked(running);
    spec.sweepMark = marked.property(sweepMarkProperty);
    spec.reads = marked.property(readsProperty).split(u'\n', Qt::SkipEmptyParts);
    spec.writes = marked.property(writesProperty).split(u'\n', Qt::SkipEmptyParts);
    spec.hasBoard = service.has(boardComponent) && !service.variable(logDirVariable).isEmpty();
    spec.origin->logDir = spec.logDir = spec.hasBoard ? service.logDir() : QString();
    // What the components do not agree on stays in the origin.
    QStringList trainers = service.componentNames();
    trainers.removeAll(boardComponent);
    if (trainers.size() != 1)
        return spec;
    const QJsonValue trainer = service.component(trainers.first());
    const QString command = trainer["launch_command"_L1].toString();
    const QStringList words = splitShellWords(fromLaunchScript(command)).value_or(ShellWords()).words;
    spec.replacesEntrypoint = !words.isEmpty() && forLaunchScript(joinShellWords(words)) == command;
    spec.words = spec.replacesEntrypoint ? words : QStringList();
    spec.image = trainer["artifact"_L1]["type"_L1].toString(u"DOCKER"_s) == u"DOCKER"
                     ? service.imageOf(trainers.first())
                     : QString();
    spec.gpus = QString::number(numberIn(trainer["resource"_L1]["additional"_L1][gpuResource]["value"_L1]));
    return spec;
}

} // namespace gpuperch::yarn
