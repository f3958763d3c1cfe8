#include "k8s/planning/copyplan.h"

#include "k8s/manifests/facts.h"
#include "k8s/manifests/original.h"
#include "k8s/manifests/services.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podsets.h"
#include "models/rules/input/logdir.h"
#include "models/rules/input/runfolder.h"
#include "models/rules/input/sweepvalues.h"
#include "models/rules/output/copies.h"
#include "models/rules/output/pathmentions.h"

#include <QRegularExpression>

#include <span>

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

QStringList wordsOfContainer(const Json &container)
{
    return asTexts(valueAt(container, "command")) + asTexts(valueAt(container, "args"));
}

// Even through a wrapper. The copy's own changes reach such a container.
bool runsTheSame(const Json &container, const Json &main)
{
    const QStringList words = wordsOfContainer(container);
    const QStringList mainWords = wordsOfContainer(main);
    const qsizetype common = std::min(words.size(), mainWords.size());
    return valueAt(container, "image") == valueAt(main, "image") && (common > 0 || words == mainWords)
           && words.last(common) == mainWords.last(common);
}

Json editedAsRole(Json container, const std::function<void(Role &)> &edit)
{
    Role before{.command = wordsOfContainer(container)};
    const QList<Json> variables = objectsAt(container, "env");
    for (const Json &variable : variables)
        before.environment.append({textAt(variable, "name"), textAt(variable, "value")});
    Role role = before;
    edit(role);
    if (role == before)
        return container;
    JsonArray environment;
    for (qsizetype index = 0; index < variables.size(); ++index) {
        Json variable = variables[index];
        if (role.environment[index] != before.environment[index])
            variable["value"] = role.environment[index].value;
        environment.push_back(variable);
    }
    const qsizetype split = std::ssize(arrayAt(container, "command"));
    overlay(container, compact({{"command", jsonArrayOf(role.command.first(split))},
                                {"args", jsonArrayOf(role.command.sliced(split))},
                                {"env", environment}}));
    return container;
}

/// Offers `edit` each container with a command of its own, such as an MPIJob's launcher, as a role.
void editOtherContainers(QList<Json> &objects, const std::function<void(Role &)> &edit)
{
    const Json main = mainContainerIn(mainTemplateOf(objects.value(0)));
    const auto visit = [&](const Json &container) {
        const bool fillsVolume = textAt(container, "name").startsWith("volume-"_L1);
        return fillsVolume || runsTheSame(container, main) ? container : editedAsRole(container, edit);
    };
    for (Json &object : objects) {
        if (!servedKindOf(object).kind)
            continue;
        editTemplates(object, [&visit](Json &pod) {
            for (const char *list : {"spec.initContainers", "spec.containers"}) {
                JsonArray containers;
                std::ranges::transform(objectsAt(pod, list), std::back_inserter(containers), visit);
                if (!containers.empty())
                    setAt(pod, list, containers);
            }
        });
    }
}

// For the time of the survey, each of the original's other containers is one more role.
OwnOutput withAllContainersSeparated(JobSpec spec, const Original &original, const ClusterFacts &facts)
{
    QList<Json> objects = original.objects();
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

    Storage storage = original.storage();
    if (spec.isRun())
        storage.ownClaims.removeIf([kept = spec.volumes.value(runVolumeIndex(spec)).source](const Volume &claim) {
            return claim.source == kept;
        });
    OwnOutput result = withOwnOutput(spec, storage, facts);
    editOtherContainers(objects, [&](Role &role) { role = result.spec.roles.takeAt(firstOther); });
    if (objects != original.objects()) {
        JsonArray changed;
        std::ranges::copy(objects, std::back_inserter(changed));
        result.spec.origin->text = QString::fromUtf8(jsonBytes(changed));
    }
    return result;
}

Json withoutDevices(Json amounts)
{
    for (const QString &name : keysOf(amounts)) {
        if (name != u"cpu" && name != u"memory" && name != u"ephemeral-storage")
            takeMember(amounts, name);
    }
    return amounts;
}

} // namespace

OwnOutput withSeparateOutput(const JobSpec &spec, const ClusterFacts &facts)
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

OwnOutput withOutputBesideItsFolder(const JobSpec &spec, const ClusterFacts &facts)
{
    const qsizetype row = runVolumeIndex(spec);
    ClusterFacts known = facts;
    for (ClaimFacts &claim : known.claims ? std::span(*known.claims) : std::span<ClaimFacts>())
        claim.wasMadeWithJob &= claim.name != spec.volumes.value(row).source;

    const QString logDir = spec.logDir.isEmpty() ? spec.copied.logDir : spec.logDir;
    const bool hasOwnLogs = !logDir.startsWith(u'/') && !isBucketUrl(logDir);
    JobSpec surveyed = spec;
    // Relative paths start in a place that is on no volume, and so stay as they are.
    surveyed.workingDir = u"/proc/self/cwd"_s;
    if (hasOwnLogs) {
        surveyed.hasBoard = false;
        surveyed.logDir = surveyed.copied.logDir = QString();
    }
    OwnOutput result = withSeparateOutput(surveyed, known);
    result.spec.workingDir = spec.workingDir;
    if (hasOwnLogs) {
        result.spec.hasBoard = spec.hasBoard;
        result.spec.logDir = logDir;
    }
    if (result.spec.volumes.value(row) != spec.volumes.value(row))
        result.problems.append({Field::Output, Tr::tr("--writes: %1 holds the runs, so it cannot be replaced. Name the "
                                                      "folder on it that the job writes to.")
                                                   .arg(spec.volumes[row].mountPath)});
    return result;
}

void markSubmission(Json &workload, const JobSpec &spec)
{
    const auto write = [&workload](const char *path, const QList<std::pair<QLatin1StringView, QString>> &marks) {
        Json map = objectAt(workload, path);
        for (const auto &[key, value] : marks)
            setMember(map, key, value.isEmpty() ? Json() : value);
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
void addFolderMaker(Json &workload, const JobSpec &spec)
{
    editTemplates(workload, [&spec](Json &pod) {
        const Json main = mainContainerIn(pod);
        QStringList folders = spec.newFolders;
        folders.removeIf([mounts = objectsAt(main, "volumeMounts")](const QString &folder) {
            return std::ranges::none_of(mounts, [&folder](const Json &mount) {
                return isWithin(folder, textAt(mount, "mountPath")) && !asBool(valueAt(mount, "readOnly"));
            });
        });
        if (folders.isEmpty())
            return;
        Json maker = picked(main, {"image", "imagePullPolicy", "volumeMounts", "securityContext"});
        // A mount's subPathExpr may need the variables.
        if (std::ranges::any_of(objectsAt(main, "volumeMounts"),
                                [](const Json &mount) { return hasMember(mount, "subPathExpr"); }))
            overlay(maker, picked(main, {"env", "envFrom"}));
        overlay(maker, compact({{u"name"_s, folderMakerName},
                                {u"command"_s, containerWords(QStringList{u"mkdir"_s, u"-p"_s} + folders)},
                                {u"resources"_s,
                                 compact({{u"requests"_s, withoutDevices(objectAt(main, "resources.requests"))},
                                          {u"limits"_s, withoutDevices(objectAt(main, "resources.limits"))}})}}));
        appendAt(pod, "spec.initContainers", {maker});
    });
}

} // namespace gpuperch::k8s
