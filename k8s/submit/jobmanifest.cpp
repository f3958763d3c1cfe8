#include "k8s/submit/jobmanifest.h"

#include "k8s/api/objects.h"
#include "k8s/api/resource.h"
#include "k8s/labels.h"
#include "k8s/submit/bucketlogs.h"
#include "k8s/submit/failurepolicy.h"
#include "k8s/submit/podvolumes.h"
#include "k8s/submit/scheduling.h"
#include "k8s/submit/services.h"
#include "models/boards/boardcommand.h"
#include "models/duration.h"
#include "models/submit/logdir.h"

#include <Qt>

namespace gpuperch::k8s {
namespace {

QJsonValue number(const QString &text)
{
    return onlyIf(!text.isEmpty(), text.toInt());
}

QJsonValue secondsIn(const QString &text)
{
    const std::optional<std::chrono::seconds> duration = parseDuration(text);
    return duration ? QJsonValue(qint64{duration->count()}) : QJsonValue();
}

QJsonObject pairsIn(const QStringList &texts)
{
    QJsonObject pairs;
    for (const QString &text : texts)
        pairs[text.section(u'=', 0, 0)] = text.section(u'=', 1);
    return pairs;
}

QJsonArray environmentOf(const JobSpec &spec)
{
    QJsonArray variables;
    // These come first, because $(NAME) in a value sees only earlier variables.
    if (spec.hasBoard)
        variables.append(variable(u"TENSORBOARD_LOG_DIR"_s, effectiveLogDir(spec)));
    if (spec.extras.hasHomeDir)
        variables.append(variable(u"HOME"_s, homeDir));
    for (const auto &[name, secret, key] : spec.secretEnvironment)
        variables.append(secretVariable(name, secret, key));
    for (const auto &[name, value] : spec.environment)
        variables.append(variable(name, value));
    return variables;
}

QJsonObject resourcesOf(const JobSpec &spec)
{
    const QString &slice = spec.extras.migProfile;
    QJsonObject resources = compact({
        {u"requests"_s, compact({{u"cpu"_s, spec.cpu}, {u"memory"_s, spec.memory}})},
        {u"limits"_s, compact({{u"cpu"_s, spec.cpuLimit},
                               {u"memory"_s, spec.memoryLimit},
                               {spec.gpuResourceName(), onlyIf(spec.gpuCount() > 0, QString::number(spec.gpuCount()))},
                               {"nvidia.com/mig-"_L1 + slice, onlyIf(!slice.isEmpty(), u"1"_s)}})},
    });
    mergeAt(resources, "limits", pairsIn(spec.extras.resources));
    return resources;
}

QJsonObject restrictionsOf(const ClusterFacts &facts)
{
    if (!facts.demandsRestrictedPods)
        return {};
    return {{u"allowPrivilegeEscalation"_s, false},
            {u"capabilities"_s, QJsonObject{{u"drop"_s, QJsonArray{u"ALL"_s}}}}};
}

QJsonObject privilegesOf(const Extras &extras, const ClusterFacts &facts)
{
    QJsonObject security = restrictionsOf(facts);
    if (extras.allowsEscalation || extras.preventsEscalation)
        security["allowPrivilegeEscalation"_L1] = extras.allowsEscalation;
    for (const QString &capability : extras.capabilities)
        appendAt(security, "capabilities.add", {capability.toUpper()});
    return security;
}

QStringList commandOf(const JobSpec &spec, const ClusterFacts &facts)
{
    if (!spec.isBoardItself())
        return spec.words;
    BoardCommand board{.logDir = effectiveLogDir(spec), .isPublic = isExposed(spec)};
    if (!spec.ports.isEmpty())
        board.port = spec.ports.first().container.toUShort();
    if (board.isPublic)
        board.pathPrefix = u'/' + spec.name + u'/' + facts.pathSecret;
    return board.words();
}

QJsonObject containerOf(const JobSpec &spec, const ClusterFacts &facts)
{
    QJsonArray ports;
    for (const Port &port : spec.ports)
        ports.append(QJsonObject{{u"containerPort"_s, port.container.toInt()}});
    return compact({
        {u"name"_s, u"main"_s},
        {u"image"_s, spec.isBoardItself() ? boardImageOf(spec, facts) : spec.image},
        {u"imagePullPolicy"_s, spec.pullPolicy},
        {spec.replacesEntrypoint || spec.isBoardItself() ? u"command"_s : u"args"_s,
         containerWords(commandOf(spec, facts))},
        {u"workingDir"_s, spec.workingDir},
        {u"env"_s, environmentOf(spec)},
        {u"ports"_s, ports},
        {u"resources"_s, resourcesOf(spec)},
        {u"volumeMounts"_s, mountsOf(spec)},
        {u"securityContext"_s, privilegesOf(spec.extras, facts)},
        {u"stdin"_s, onlyIf(spec.extras.keepsInputOpen)},
        {u"tty"_s, onlyIf(spec.extras.hasTerminal)},
    });
}

QJsonObject identityOf(const JobSpec &spec, const ClusterFacts &facts)
{
    const bool isRestricted = facts.demandsRestrictedPods;
    QJsonArray groups;
    std::ranges::transform(spec.extras.supplementalGroups.split(u',', Qt::SkipEmptyParts), std::back_inserter(groups),
                           number);
    return compact({
        {u"runAsUser"_s, spec.user.isEmpty() ? onlyIf(isRestricted, fallbackUser) : number(spec.user)},
        {u"runAsGroup"_s, number(spec.group)},
        {u"fsGroup"_s, number(spec.fsGroup)},
        {u"supplementalGroups"_s, groups},
        {u"runAsNonRoot"_s, onlyIf(isRestricted)},
        {u"seccompProfile"_s, onlyIf(isRestricted, QJsonObject{{u"type"_s, u"RuntimeDefault"_s}})},
    });
}

QJsonObject podSpecOf(const JobSpec &spec, const ClusterFacts &facts)
{
    QJsonObject pod = compact({
        {u"restartPolicy"_s, u"Never"_s},
        {u"nodeSelector"_s, pairsIn(spec.extras.nodeSelector)},
        {u"containers"_s, QJsonArray{containerOf(spec, facts)}},
        {u"volumes"_s, volumesOf(spec)},
        {u"imagePullSecrets"_s,
         onlyIf(!spec.pullSecret.isEmpty(), QJsonArray{QJsonObject{{u"name"_s, spec.pullSecret}}})},
        {u"securityContext"_s, identityOf(spec, facts)},
        {u"hostIPC"_s, onlyIf(spec.extras.sharesHostIpc)},
        {u"hostNetwork"_s, onlyIf(spec.extras.sharesHostNetwork)},
        {u"dnsPolicy"_s, onlyIf(spec.extras.sharesHostNetwork, u"ClusterFirstWithHostNet"_s)},
    });
    for (QJsonObject container : volumeContainersOf(spec, facts.site)) {
        mergeAt(container, "securityContext", restrictionsOf(facts));
        // A quota that demands amounts demands them of every container. One that has ended adds nothing to the pod's.
        if (!container.contains("restartPolicy"_L1))
            mergeAt(container, "resources",
                    resourcesOf({.cpu = spec.cpu,
                                 .cpuLimit = spec.cpuLimit,
                                 .memory = spec.memory,
                                 .memoryLimit = spec.memoryLimit}));
        appendAt(pod, "initContainers", {container});
    }
    if (spec.hasBoard)
        addBucketAccess(pod, spec.logDir, spec.bucket);
    return pod;
}

} // namespace

QJsonObject jobManifest(const JobSpec &spec, const ClusterFacts &facts)
{
    const Extras &extras = spec.extras;
    QJsonObject job = resource::jobs.object({{u"metadata"_s, ourMetadata(spec.nameSpace, spec.name)}});
    mergeAt(job, "metadata.labels", {{u"app.kubernetes.io/name"_s, spec.name}, {label::type, nameOf(spec.type)}});
    mergeAt(job, "metadata.labels", pairsIn(extras.labels));
    mergeAt(job, "metadata.annotations", pairsIn(extras.annotations));
    mergeAt(job, "metadata.annotations",
            compact({
                {annotation::owner, facts.user},
                {annotation::logDir, onlyIf(spec.hasBoard, effectiveLogDir(spec))},
                {annotation::boardImage, onlyIf(spec.hasBoard, boardImageOf(spec, facts))},
                {annotation::bucketSecret, onlyIf(spec.hasBoard, spec.bucket.secret)},
                {annotation::bucketEndpoint, onlyIf(spec.hasBoard, spec.bucket.endpoint)},
            }));

    const QJsonObject podMetadata =
        compact({{u"labels"_s, valueAt(job, "metadata.labels")}, {u"annotations"_s, pairsIn(extras.annotations)}});
    job["spec"_L1] = failurePolicyOf(spec);
    mergeAt(job, "spec",
            compact({
                {u"completions"_s, number(extras.completions)},
                {u"parallelism"_s, number(extras.parallelism)},
                {u"activeDeadlineSeconds"_s, secondsIn(spec.timeLimit)},
                {u"ttlSecondsAfterFinished"_s, secondsIn(extras.timeToLive)},
                {u"template"_s, QJsonObject{{u"metadata"_s, podMetadata}, {u"spec"_s, podSpecOf(spec, facts)}}},
            }));
    addScheduling(job, spec, facts);
    return job;
}

QJsonObject auxiliaryJob(const JobSpec &spec, ClusterFacts facts, QLatin1StringView type)
{
    facts.particulars.reset();
    QJsonObject job = jobManifest(spec, facts);
    setAt(job, "metadata.annotations",
          picked(objectAt(job, "metadata.annotations"), {annotation::format, annotation::owner}));
    for (const char *labels : {"metadata.labels", "spec.template.metadata.labels"})
        mergeAt(job, labels, {{label::type, type}});
    return job;
}

} // namespace gpuperch::k8s
