#include "yarn/submit/planner.h"

#include "base/duration.h"
#include "base/quantity.h"
#include "base/shellwords.h"
#include "models/formats/imports/servicespec.h"
#include "models/rules/input/logdir.h"
#include "models/rules/output/copies.h"
#include "yarn/api/replies.h"
#include "yarn/services/escaping.h"
#include "yarn/services/service.h"
#include "yarn/services/wiring.h"
#include "yarn/submit/serviceoutput.h"
#include "yarn/submit/servicerules.h"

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
        service.setIn(component, {u"artifact"_s}, Json{{"id", image}, {"type", u"DOCKER"_s}});
}

void describeComponent(Service &service, const QString &name, const JobSpec &spec)
{
    setImage(service, name, spec.image);
    QString command = spec.words.isEmpty() ? textAt(service.component(name), "launch_command")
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
                      spec.gpuCount() > 0 ? Json{{"value", spec.gpuCount()}} : Json());
}

void addComponents(Service &service, const JobSpec &spec)
{
    QList<Role> roles = spec.roles;
    const Json model = asObject(service.component(service.leader()));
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
            service.setIn(role.name, {key}, memberOf(model, key));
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
        const int port = sharesNodePorts(service) ? 6007 + qChecksum(spec.name.toUtf8()) % 900 : 6006;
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
    JsonArray files;
    for (const Json &file : objectsIn(valueAt(service.at("configuration"_L1), "files"))) {
        if (!places.contains(textAt(file, "dest_file")))
            files.push_back(file);
    }
    for (const auto [name, place] : places.asKeyValueRange()) {
        files.push_back(Json{{"type", u"STATIC"_s},
                             {"dest_file", name},
                             {"src_file", QString(folder.endsWith(u'/') ? folder : folder + u'/') + name}});
        if (hasImage && !place.isEmpty())
            addMount(service, u"%1:%2:ro"_s.arg(name, place));
    }
    service.set({u"configuration"_s, u"files"_s}, files);
    // Hadoop's client looks up the user that YARN runs the container as.
    for (const QString &file : hasImage ? QStringList{u"/etc/passwd"_s, u"/etc/group"_s} : QStringList())
        addMount(service, u"%1:%1:ro"_s.arg(file));
    for (const QString &name : service.componentNames()) {
        if (const QString command = textAt(service.component(name), "launch_command");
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
        const QString command = textAt(service.component(name), "launch_command");
        if (!folders.isEmpty() && name != boardComponent && !command.isEmpty())
            service.setIn(name, {u"launch_command"_s}, precededBy(mkdir, command));
    }
}

void addOptions(Service &service, const JobSpec &spec)
{
    const QString &queue = spec.extras.queue;
    const QString &keytab = spec.hadoop.keytab;
    service.set({u"name"_s}, spec.name);
    service.set({u"queue"_s},
                queue.isEmpty() ? Json() : Json(queue.contains(u'.') ? "root."_L1 + queueNameOf(queue) : queue));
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
    service.set({u"version"_s}, asText(service.at("version"_L1), u"1"_s));
    for (const QString &name : service.componentNames()) {
        const Json component = service.component(name);
        if (valueAt(component, "number_of_containers").is_null())
            service.setIn(name, {u"number_of_containers"_s}, 1);
        // YARN's own default would run finished training again. A TensorBoard that keeps failing must not end it.
        if (valueAt(component, "restart_policy").is_null())
            service.setIn(name, {u"restart_policy"_s},
                          spec.type == JobType::Interactive && name == service.leader() ? u"ALWAYS"_s : u"NEVER"_s);
        for (const auto &[key, amount] : {std::pair{u"cpus"_s, Json(1)}, {u"memory"_s, u"2048"_s}}) {
            const Json shared = memberOf(service.at("resource"_L1), key);
            if (memberOf(valueAt(component, "resource"), key).is_null()
                && valueAt(component, "resource.profile").is_null())
                service.setIn(name, {u"resource"_s, key}, shared.is_null() ? amount : shared);
        }
    }
}

// Parameter servers and TensorBoard never exit, and would keep finished training running.
void endWithLeader(Service &service)
{
    const QStringList names = service.componentNames();
    const auto endsIt = [&service](const QString &name) {
        return hasMember(objectAt(service.component(name), "configuration.properties"), endsService);
    };
    if (names.size() > 1 && (names.contains(boardComponent) || names.contains("ps"_L1))
        && std::ranges::none_of(names, endsIt))
        service.setIn(service.leader(), endsServicePath(), u"true"_s);
}

Service serviceFor(const JobSpec &spec)
{
    Service service(spec.origin ? asObject(parseJson(spec.origin->text.toUtf8())) : Json::object());
    for (const auto &[name, value] : spec.environment)
        service.setVariable(name, forLaunchScript(value));
    addComponents(service, spec);
    if (!spec.hadoop.network.isEmpty())
        service.set({u"configuration"_s, u"properties"_s, networkProperty}, spec.hadoop.network);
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
    // A copy gets ports of its own.
    if (!spec.roles.isEmpty() || spec.hadoop.isDistributed || lacksConfig || !service.property(wiredProperty).isEmpty())
        wire(service, spec);
    if (service.has(boardComponent))
        service.set({u"quicklinks"_s, u"Tensorboard"_s},
                    u"http://%1:%2"_s.arg(hostOf(boardComponent, 0, spec)).arg(service.boardPort()));
    return service;
}

// A service specification is read as a job with an origin, so what is left over is never YARN's.
Plan refuseManifest(const QString &, const QString &, bool, const ClusterFacts &)
{
    return {
        {{Field::None, Tr::tr("This is not a YARN service specification, which is a JSON object with “components”.")}}};
}

} // namespace

Plan planService(const JobSpec &given, const ClusterFacts &facts)
{
    OwnOutput own = withOwnServiceOutput(given);
    JobSpec &spec = own.spec;
    // A secure cluster refuses a principal that names no host.
    const bool namesPrincipal =
        !spec.hadoop.principal.isEmpty() || (spec.origin && spec.origin->text.contains("principal_name"_L1));
    if (const QString &ticket = facts.ticketOwner;
        (spec.hadoop.isSecure || !spec.hadoop.keytab.isEmpty()) && !namesPrincipal && !ticket.isEmpty())
        spec.hadoop.principal = ticket.contains(u'/') ? ticket : QString(ticket).replace(u'@', "/_HOST@"_L1);
    Plan plan{.problems = checkSpec(spec) + own.problems, .resolved = spec};
    if (spec.origin && !isServiceSpecification(spec.origin->text)) {
        plan.problems.append(
            {Field::None,
             Tr::tr("%1 was not a YARN service, so the copy has only the settings that are shown here.")
                 .arg(spec.origin->name),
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
        plan.preview = plan.previewJson = QString::fromUtf8(jsonBytes(service.json(), JsonLayout::Indented));
    }
    return plan;
}

JobSpec specOfService(const Json &running)
{
    Service service(running);
    // These tell of that one run; its lifetime is what was left of it.
    for (const QString &key : {u"id"_s, u"state"_s, u"lifetime"_s, u"launch_time"_s})
        service.set({key}, Json());
    for (const auto &[mark, value] : marksOf({})) {
        service.set({u"configuration"_s, u"properties"_s, mark}, Json());
        for (const QString &name : service.componentNames())
            service.setIn(name, {u"configuration"_s, u"properties"_s, mark}, Json());
    }
    for (const QString &name : service.componentNames()) {
        for (const QString &key : {u"state"_s, u"containers"_s, u"decommissioned_instances"_s})
            service.setIn(name, {key}, Json());
    }
    // The copy's containers must find each other, and not the original's.
    for (const QString &name : {u"TF_CONFIG"_s, u"MASTER_ADDR"_s}) {
        if (QString value = service.variable(name); value.contains(u'.' + textAt(running, "name") + u'.'))
            service.setVariable(name, value.replace(QRegularExpression(uR"((?<=\d\.)%1(?=\.))"_s.arg(
                                                        QRegularExpression::escape(textAt(running, "name")))),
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
    const Json trainer = service.component(trainers.first());
    const QString command = textAt(trainer, "launch_command");
    const QStringList words = splitShellWords(fromLaunchScript(command)).value_or(ShellWords()).words;
    spec.replacesEntrypoint = !words.isEmpty() && forLaunchScript(joinShellWords(words)) == command;
    spec.words = spec.replacesEntrypoint ? words : QStringList();
    spec.image = asText(valueAt(trainer, "artifact.type"), u"DOCKER"_s) == u"DOCKER" ? service.imageOf(trainers.first())
                                                                                     : QString();
    spec.gpus =
        QString::number(numberIn(valueAt(memberOf(valueAt(trainer, "resource.additional"), gpuResource), "value")));
    return spec;
}

const Planner &yarnPlanner()
{
    static const Planner planner{yarnCapabilities(), planService, refuseManifest};
    return planner;
}

} // namespace gpuperch::yarn
