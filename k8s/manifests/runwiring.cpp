#include "k8s/manifests/runwiring.h"

#include "base/text.h"
#include "k8s/manifests/original.h"
#include "k8s/manifests/podscript.h"
#include "k8s/manifests/podvolumes.h"
#include "k8s/manifests/scheduling.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podsets.h"
#include "models/domain/names.h"
#include "models/rules/input/logdir.h"
#include "models/rules/input/runfolder.h"

#include <QCryptographicHash>

namespace gpuperch::k8s {

namespace {

constexpr auto logDirVariable = "TENSORBOARD_LOG_DIR"_L1;
constexpr auto podVariable = "GPUPERCH_POD"_L1;
constexpr auto indexVariable = "GPUPERCH_INDEX"_L1;

Json fieldVariable(QLatin1StringView name, const QString &field)
{
    Json variable{{"name", name}};
    setAt(variable, "valueFrom.fieldRef.fieldPath", field);
    return variable;
}

void removeItems(Json &object, const char *path, const std::function<bool(const Json &)> &isUnwanted)
{
    JsonArray items = arrayAt(object, path);
    if (std::erase_if(items, isUnwanted) > 0)
        setAt(object, path, items.empty() ? Json() : items);
}

void removeKeys(Json &object, const char *path, std::initializer_list<QLatin1StringView> keys)
{
    Json map = objectAt(object, path);
    for (const QLatin1StringView key : keys)
        takeMember(map, key);
    setAt(object, path, map.empty() ? Json() : map);
}

// The same as Replica::title or, where that is the pod's name, as that.
QString titleOf(const Json &pod, const QString &operatorRole, const JobSpec &spec)
{
    if (spec.podCount() == 1 && spec.extras.completions.toInt() <= 1)
        return {};
    if (const QString role = labelOf(pod, label::role); !role.isEmpty())
        return role + "-$(JOB_COMPLETION_INDEX)"_L1;
    return operatorRole.isEmpty() ? u"$(%1)"_s.arg(podVariable)
                                  : u"%1-$(%2)"_s.arg(operatorRole.toLower(), indexVariable);
}

QString packagesKey(const JobSpec &spec, const Json &container)
{
    const QString content = spec.code.requirementsHash.isEmpty() ? spec.code.hash : spec.code.requirementsHash;
    const QStringList parts{textAt(container, "image"), spec.code.requirements, content,
                            content == editableRequirements ? runDirOf(spec) : QString()};
    return QString::fromLatin1(
        QCryptographicHash::hash(parts.join(u'\n').toUtf8(), QCryptographicHash::Sha256).toHex().first(16));
}

double gpusOfPod(const Json &pod, const JobSpec &spec)
{
    const Json limits = objectAt(mainContainerIn(pod), "resources.limits");
    return scalarText(memberOf(limits, spec.gpuResourceName())).toDouble()
           + annotationOf(pod, "gpu-fraction"_L1).toDouble();
}

void wireContainer(Json &pod, const QString &operatorRole, const JobSpec &spec)
{
    Json container = mainContainerIn(pod);
    const QString title = titleOf(pod, operatorRole, spec);
    JsonArray variables{fieldVariable(podVariable, u"metadata.name"_s)};
    if (title.contains(indexVariable))
        variables.push_back(fieldVariable(indexVariable, u"metadata.labels['training.kubeflow.org/replica-index']"_s));
    if (!spec.hasBoard)
        variables.push_back(variable(logDirVariable, runDirOf(spec) + "/logs"_L1));
    // These come first, because $(NAME) in a value sees only earlier variables.
    std::ranges::copy(arrayAt(container, "env"), std::back_inserter(variables));
    container["env"] = variables;

    Json words = picked(container, {"command"});
    appendAt(words, "command", arrayAt(container, "args"));
    setMember(container, "args", valueAt(words, "command"));
    QStringList script = podScript({"signals"_L1, "folders"_L1, "run-setup"_L1, "run"_L1});
    script.last() = u"run"_s;
    script << runDirOf(spec) << storeFolderOf(spec) << spec.code.base << spec.code.requirements
           << packagesKey(spec, container) << title << QString::number(gpusOfPod(pod, spec));
    container["command"] = containerWords(script);
    appendAt(container, "volumeMounts",
             {Json{{"name", runCodeVolume}, {"mountPath", u"/var/run/gpuperch"_s}, {"readOnly", true}}});
    setMainContainer(pod, container);

    JsonArray items;
    for (const QLatin1StringView key : {runCodeKey, runDescriptionKey})
        items.push_back(Json{{"key", key}, {"path", key}});
    const Json secret{{"secretName", credentialsName(spec.name)}, {"items", items}};
    appendAt(pod, "spec.volumes", {Json{{"name", runCodeVolume}, {"secret", secret}}});
}

// On another node than the claim's, a run would hold its GPUs while it waits for the claim.
void keepBesideOtherRuns(Json &pod, const JobSpec &spec, const ClusterFacts &facts)
{
    const Volume volume = spec.volumes.value(runVolumeIndex(spec));
    const ClaimFacts *claim = volume.isClaim() ? facts.claim(volume.source) : nullptr;
    if (!claim || claim->access != AccessMode::OneNode)
        return;
    const Json labels{{label::runVolume, toLabelName(claim->name)}};
    mergeAt(pod, "metadata.labels", labels);
    Json podSpec = objectAt(pod, "spec");
    requireNeighbour(podSpec, labels);
    pod["spec"] = podSpec;
}

void unwirePod(Json &pod, bool dropsLogDir)
{
    const auto isNamed = [](const QStringList &names) {
        return [names](const Json &item) { return names.contains(textAt(item, "name")); };
    };
    Json container = mainContainerIn(pod);
    if (std::ranges::none_of(arrayAt(container, "volumeMounts"), isNamed({runCodeVolume})))
        return;
    setMember(container, "command", takeMember(container, "args"));
    removeItems(container, "env", isNamed({podVariable, indexVariable, dropsLogDir ? logDirVariable : podVariable}));
    removeItems(container, "volumeMounts", isNamed({runCodeVolume}));
    setMainContainer(pod, container);
    removeItems(pod, "spec.volumes", isNamed({runCodeVolume}));
    removeKeys(pod, "metadata.labels", {label::runVolume});
    removeItems(pod, "spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution", [](const Json &term) {
        return hasMember(objectAt(term, "labelSelector.matchLabels"), label::runVolume);
    });
}

} // namespace

void wireRun(Json &workload, const JobSpec &spec, const ClusterFacts &facts)
{
    if (!spec.isRun())
        return;
    const bool hasOperator = kindIn(workload) != u"Job";
    editRoles(workload, [&](Json &pod, const QString &role) {
        wireContainer(pod, hasOperator ? role : QString(), spec);
        keepBesideOtherRuns(pod, spec, facts);
        // Otherwise every start would go through all the files of all runs.
        if (valueAt(pod, "spec.securityContext.fsGroup").is_number())
            setAt(pod, "spec.securityContext.fsGroupChangePolicy", u"OnRootMismatch"_s);
    });
    const Code &code = spec.code;
    const Json source = compact({{"commit", code.commit},
                                 {"base", code.base},
                                 {"requirements", code.requirements},
                                 {"requirementsHash", code.requirementsHash}});
    mergeAt(workload, "metadata.annotations",
            {{annotation::runDir, runDirOf(spec)},
             {annotation::code, code.hash},
             {annotation::codeSource, QString::fromUtf8(jsonBytes(source))},
             {annotation::logDir, spec.hasBoard ? effectiveLogDir(spec) : runDirOf(spec) + "/logs"_L1}});
}

void unwireRun(Json &workload)
{
    const QString runDir = annotationOf(workload, annotation::runDir);
    if (!isRunDir(runDir))
        return;
    const QString logDir = annotationOf(workload, annotation::logDir);
    const bool hasViewer = !annotationOf(workload, annotation::boardImage).isEmpty();
    editTemplates(workload, [&](Json &pod) { unwirePod(pod, !hasViewer); });
    if (!hasViewer)
        removeKeys(workload, "metadata.annotations", {annotation::logDir});
}

Code codeOf(const Json &workload)
{
    const QString runDir = annotationOf(workload, annotation::runDir);
    if (!isRunDir(runDir))
        return {};
    const Json source = parseJson(annotationOf(workload, annotation::codeSource).toUtf8());
    return {.requirements = textAt(source, "requirements"),
            .hash = annotationOf(workload, annotation::code),
            .commit = textAt(source, "commit"),
            .requirementsHash = textAt(source, "requirementsHash"),
            .base = textAt(source, "base"),
            .originalRunDir = runDir};
}

} // namespace gpuperch::k8s
