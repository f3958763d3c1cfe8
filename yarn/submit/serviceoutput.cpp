#include "yarn/submit/serviceoutput.h"

#include "base/json.h"
#include "base/text.h"
#include "models/formats/imports/servicespec.h"
#include "models/rules/input/sweepvalues.h"
#include "models/rules/output/copies.h"
#include "yarn/services/escaping.h"
#include "yarn/services/service.h"
#include "yarn/submit/planner.h"

#include <QRegularExpression>

namespace gpuperch::yarn {

namespace {

// Text with YARN's own markers would not survive the way back, and is read as it stands.
bool isEscapedByUs(const QString &text)
{
    return forLaunchScript(fromLaunchScript(text)) == text;
}

QString readableText(const QString &text)
{
    return isEscapedByUs(text) ? fromLaunchScript(text) : text;
}

Json variablesOf(const Service &service, const QString &component)
{
    Json variables = objectAt(service.at("configuration"_L1), "env");
    const Json own = objectAt(service.component(component), "configuration.env");
    for (const QString &name : keysOf(own))
        setMember(variables, name, memberOf(own, name));
    return variables;
}

// What the spec replaces is left out.
Role roleOfComponent(const Service &service, const QString &component, const JobSpec &spec)
{
    static const QRegularExpression ofTheCluster(uR"(\A(YARN_|HADOOP_|DOCKER_|JAVA_|TF_CONFIG\z))"_s);
    Role role{.name = component};
    if (const QString command = textAt(service.component(component), "launch_command"); spec.words.isEmpty())
        role.command = QStringList{u"sh"_s, u"-c"_s, readableText(command)};
    const Json variables = variablesOf(service, component);
    for (const QString &name : keysOf(variables)) {
        const bool isReplaced = std::ranges::count(spec.environment, name, &Variable::name) > 0
                                || (name == logDirVariable && spec.hasBoard);
        if (!isReplaced && !name.contains(ofTheCluster))
            role.environment.append({name, readableText(asText(memberOf(variables, name)))});
    }
    return role;
}

void writeBack(Service &service, const Role &before, const Role &after)
{
    const auto write = [&](const QStringList &path, const QString &old, const QString &text) {
        service.setIn(before.name, path, isEscapedByUs(old) ? forLaunchScript(text) : text);
    };
    if (after.command != before.command)
        write({u"launch_command"_s}, textAt(service.component(before.name), "launch_command"), after.command.last());
    for (const auto &[name, value] : after.environment) {
        if (!before.environment.contains(Variable{name, value}))
            write({u"configuration"_s, u"env"_s, name}, asText(memberOf(variablesOf(service, before.name), name)),
                  value);
    }
}

// A plain command runs among the node's own folders.
Storage storageOf(const Service &service, const JobSpec &spec)
{
    if (spec.image.isEmpty() && service.imageOf(service.leader()).isEmpty())
        return {{u"/"_s}};
    Storage storage;
    for (const QString &mount : service.variable(mountsVariable).split(u',')) {
        if (mount.section(u':', 2).startsWith("rw"_L1))
            storage.otherMounts.append(fromLaunchScript(mount.section(u':', 1, 1)));
    }
    return storage;
}

} // namespace

OwnOutput withOwnServiceOutput(const JobSpec &spec)
{
    const bool hasService = spec.origin && isServiceSpecification(spec.origin->text);
    const Json original = hasService ? asObject(parseJson(spec.origin->text.toUtf8())) : Json::object();
    Service service(original);
    if (!hasService || (spec.copied.name.isEmpty() && spec.sweepName.isEmpty()))
        return withOwnOutput(spec, storageOf(service, spec), {});

    // For the time of the survey, each component is one more role.
    JobSpec components{.name = spec.name, .workingDir = spec.workingDir};
    for (const QString &name : service.componentNames()) {
        if (name != boardComponent)
            components.roles.append(roleOfComponent(service, name, spec));
    }
    JobSpec whole = spec;
    whole.roles += components.roles;
    if (!spec.copied.name.isEmpty()) {
        components.hasBoard = true;
        components.logDir = spec.copied.logDir;
        const CopySource inherited = asCopy(components).copied;
        whole.copied.paths += inherited.paths;
        whole.copied.otherPaths += inherited.otherPaths;
    }

    OwnOutput result = withOwnOutput(whole, storageOf(service, spec), {});
    for (const Role &before : std::as_const(components.roles))
        writeBack(service, before, result.spec.roles.takeAt(spec.roles.size()));
    result.spec.origin->text = QString::fromUtf8(jsonBytes(service.json()));

    JobSpec asRead = specOfService(original);
    const Json variables = variablesOf(service, service.leader());
    for (const QString &name : keysOf(variables))
        asRead.environment.append({name, fromLaunchScript(asText(memberOf(variables, name)))});
    result.problems += followChangedValues(result.spec, asRead);
    return result;
}

} // namespace gpuperch::yarn
