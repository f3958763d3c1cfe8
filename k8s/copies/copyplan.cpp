#include "k8s/copies/copyplan.h"

#include "k8s/api/objects.h"
#include "k8s/copies/original.h"
#include "k8s/kinds/discovery.h"
#include "k8s/kinds/podsets.h"
#include "k8s/labels.h"
#include "k8s/submit/facts.h"
#include "k8s/submit/services.h"
#include "models/submit/copies.h"
#include "models/submit/logdir.h"
#include "models/submit/pathmentions.h"
#include "models/submit/sweepvalues.h"

#include <QJsonDocument>
#include <QRegularExpression>

namespace gpuperch::k8s {

namespace {

// Otherwise the copy's workers would join the original's.
void renameOwnPods(JobSpec &spec, const QString &original)
{
    const QRegularExpression pod(uR"((?<![\w./-])%1(?=(-(worker|master|chief|ps|evaluator))?-\d+[.:]))"_s.arg(
        QRegularExpression::escape(original)));
    const auto peersOf = [](const QString &job) { return u'.' + serviceName(job + "-peers"_L1); };
    for (QString *text : textsOf(spec).sliced(logDirText + 1)) {
        const QString renamed = QString(*text).replace(pod, spec.name).replace(peersOf(original), peersOf(spec.name));
        // A file such as "run-0.csv" is no pod.
        if (!isDataFile(*text) && !isModelFile(*text) && !isCodeFile(*text))
            *text = renamed;
    }
}

QStringList wordsOfContainer(const QJsonObject &container)
{
    return container["command"_L1].toVariant().toStringList() + container["args"_L1].toVariant().toStringList();
}

// Even through a wrapper. The copy's own changes reach such a container.
bool runsTheSame(const QJsonObject &container, const QJsonObject &main)
{
    const QStringList words = wordsOfContainer(container);
    const QStringList mainWords = wordsOfContainer(main);
    const qsizetype common = std::min(words.size(), mainWords.size());
    return container["image"_L1] == main["image"_L1] && (common > 0 || words == mainWords)
           && words.last(common) == mainWords.last(common);
}

QJsonObject editedAsRole(QJsonObject container, const std::function<void(Role &)> &edit)
{
    Role before{.command = wordsOfContainer(container)};
    const QList<QJsonObject> variables = objectsAt(container, "env");
    for (const QJsonObject &variable : variables)
        before.environment.append({textAt(variable, "name"), textAt(variable, "value")});
    Role role = before;
    edit(role);
    if (role == before)
        return container;
    QJsonArray environment;
    for (qsizetype index = 0; index < variables.size(); ++index) {
        QJsonObject variable = variables[index];
        if (role.environment[index] != before.environment[index])
            variable["value"_L1] = role.environment[index].value;
        environment.append(variable);
    }
    const qsizetype split = container.value("command"_L1).toArray().size();
    overlay(container, compact({{u"command"_s, QJsonArray::fromStringList(role.command.first(split))},
                                {u"args"_s, QJsonArray::fromStringList(role.command.sliced(split))},
                                {u"env"_s, environment}}));
    return container;
}

/// Offers `edit` each container with a command of its own, such as an MPIJob's launcher, as a role.
void editOtherContainers(QList<QJsonObject> &objects, const std::function<void(Role &)> &edit)
{
    const QJsonObject main = mainContainerIn(mainTemplateOf(objects.value(0)));
    const auto visit = [&](const QJsonObject &container) {
        const bool fillsVolume = textAt(container, "name").startsWith("volume-"_L1);
        return fillsVolume || runsTheSame(container, main) ? container : editedAsRole(container, edit);
    };
    for (QJsonObject &object : objects) {
        if (!servedKindOf(object).kind)
            continue;
        editTemplates(object, [&visit](QJsonObject &pod) {
            for (const char *list : {"spec.initContainers", "spec.containers"}) {
                QJsonArray containers;
                std::ranges::transform(objectsAt(pod, list), std::back_inserter(containers), visit);
                if (!containers.isEmpty())
                    setAt(pod, list, containers);
            }
        });
    }
}

// For the time of the survey, each of the original's other containers is one more role.
OwnOutput withAllContainersSeparated(JobSpec spec, const Original &original, const ClusterFacts &facts)
{
    QList<QJsonObject> objects = original.objects();
    if (objects.isEmpty())
        return {spec};
    JobSpec others{.name = spec.name, .workingDir = original.spec().workingDir};
    editOtherContainers(objects, [&others](const Role &role) { others.roles.append(role); });
    const qsizetype firstOther = spec.roles.size();
    spec.roles += others.roles;
    if (!spec.copied.name.isEmpty()) {
        const CopySource inherited = asCopy(others).copied;
        spec.copied.paths += inherited.paths;
        spec.copied.otherPaths += inherited.otherPaths;
    }

    OwnOutput result = withOwnOutput(spec, original.storage(), facts);
    editOtherContainers(objects, [&](Role &role) { role = result.spec.roles.takeAt(firstOther); });
    if (objects != original.objects()) {
        QJsonArray changed;
        std::ranges::copy(objects, std::back_inserter(changed));
        result.spec.origin->text = QString::fromUtf8(QJsonDocument(changed).toJson(QJsonDocument::Compact));
    }
    return result;
}

QJsonObject withoutDevices(QJsonObject amounts)
{
    for (const QString &name : amounts.keys()) {
        if (name != u"cpu" && name != u"memory" && name != u"ephemeral-storage")
            amounts.remove(name);
    }
    return amounts;
}

} // namespace

OwnOutput separatedFromOthers(const JobSpec &spec, const ClusterFacts &facts)
{
    // A claim that an interrupted attempt made for this job is to be used, and not passed over as a namesake's.
    const ClusterFacts known = withoutLeftovers(
        facts, {.name = spec.name, .volumes = QList<Volume>(spec.volumes.size(), Volume{Volume::NewClaim})});
    if (!spec.origin)
        return withOwnOutput(spec, {}, known);
    const Original original(*spec.origin);
    const JobSpec asRead = original.spec();
    OwnOutput result = withAllContainersSeparated(spec, original, known);
    if (!asRead.name.isEmpty())
        renameOwnPods(result.spec, asRead.name);
    result.problems += followChangedValues(result.spec, asRead);
    return result;
}

void markSubmission(QJsonObject &workload, const JobSpec &spec)
{
    const auto write = [&workload](const char *path, const QList<std::pair<QLatin1StringView, QString>> &marks) {
        QJsonObject map = objectAt(workload, path);
        for (const auto &[key, value] : marks)
            map.insert(key, value.isEmpty() ? QJsonValue(QJsonValue::Undefined) : value);
        setAt(workload, path, map);
    };
    write("metadata.labels", {{label::sweep, spec.sweepName}});
    write("metadata.annotations", {{annotation::stamp, spec.stamp},
                                   {annotation::sweepMark, spec.sweepMark},
                                   {annotation::numbered, hasNumberOfOurs(spec) ? u"true"_s : QString()},
                                   {annotation::reads, spec.reads.join(u'\n')},
                                   {annotation::writes, spec.writes.join(u'\n')}});
}

// In the job's own image and as its own user. A working directory that the runtime made would belong to root.
void addFolderMaker(QJsonObject &workload, const JobSpec &spec)
{
    editTemplates(workload, [&spec](QJsonObject &pod) {
        const QJsonObject main = mainContainerIn(pod);
        QStringList folders = spec.newFolders;
        folders.removeIf([mounts = objectsAt(main, "volumeMounts")](const QString &folder) {
            return std::ranges::none_of(mounts, [&folder](const QJsonObject &mount) {
                return isWithin(folder, textAt(mount, "mountPath")) && !mount["readOnly"_L1].toBool();
            });
        });
        if (folders.isEmpty())
            return;
        QJsonObject maker = picked(main, {"image"_L1, "imagePullPolicy"_L1, "volumeMounts"_L1, "securityContext"_L1});
        // A mount's subPathExpr may need the variables.
        if (std::ranges::any_of(objectsAt(main, "volumeMounts"),
                                [](const QJsonObject &mount) { return mount.contains("subPathExpr"_L1); }))
            overlay(maker, picked(main, {"env"_L1, "envFrom"_L1}));
        overlay(maker, compact({{u"name"_s, folderMakerName},
                                {u"command"_s, containerWords(QStringList{u"mkdir"_s, u"-p"_s} + folders)},
                                {u"resources"_s,
                                 compact({{u"requests"_s, withoutDevices(objectAt(main, "resources.requests"))},
                                          {u"limits"_s, withoutDevices(objectAt(main, "resources.limits"))}})}}));
        appendAt(pod, "spec.initContainers", {maker});
    });
}

} // namespace gpuperch::k8s
