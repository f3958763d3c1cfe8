#include "k8s/manifests/jobmanifest.h"

#include "base/duration.h"
#include "k8s/api/resource.h"
#include "k8s/manifests/bucketlogs.h"
#include "k8s/manifests/failurepolicy.h"
#include "k8s/manifests/podvolumes.h"
#include "k8s/manifests/scheduling.h"
#include "k8s/manifests/services.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "models/domain/nodefit.h"
#include "models/rules/input/boardcommand.h"
#include "models/rules/input/defaultvariables.h"
#include "models/rules/input/logdir.h"

#include <Qt>

namespace gpuperch::k8s {
namespace {

Json number(const QString &text)
{
    return onlyIf(!text.isEmpty(), text.toInt());
}

Json secondsIn(const QString &text)
{
    const std::optional<std::chrono::seconds> duration = parseDuration(text);
    return duration ? Json(qint64{duration->count()}) : Json();
}

Json pairsIn(const QStringList &texts)
{
    Json pairs = Json::object();
    for (const QString &text : texts)
        pairs[jsonKey(text.section(u'=', 0, 0))] = text.section(u'=', 1);
    return pairs;
}

JsonArray environmentOf(const JobSpec &spec, const ClusterFacts &facts)
{
    JsonArray variables;
    // These come first, because $(NAME) in a value sees only earlier variables.
    if (spec.hasBoard)
        variables.push_back(variable(u"TENSORBOARD_LOG_DIR"_s, effectiveLogDir(spec)));
    if (spec.extras.hasHomeDir)
        variables.push_back(variable(u"HOME"_s, homeDir));
    for (const auto &[name, secret, key] : spec.secretEnvironment)
        variables.push_back(secretVariable(name, secret, key));
    for (const auto &[name, value] : spec.environment)
        variables.push_back(variable(name, value));
    const auto addDefault = [&](const Variable &usual) {
        if (std::ranges::none_of(variables,
                                 [&usual](const Json &given) { return textAt(given, "name") == usual.name; }))
            variables.push_back(variable(usual.name, usual.value));
    };
    addDefault(unbufferedPython());
    if (spec.user.isEmpty() ? !facts.demandsRestrictedPods && !facts.assignsUserIds : spec.user == u"0")
        return variables;
    addDefault(nameOfAnyUser());
    // An image that has a user of its own nearly always gives it the ID 1000. A run's script looks for itself.
    const auto isHome = [](const Volume &volume) { return volume.mountPath.startsWith("/home/"_L1); };
    if (spec.user != u"1000" && !spec.isRun() && std::ranges::none_of(spec.volumes, isHome))
        addDefault(homeOfAnyUser());
    return variables;
}

Json resourcesOf(const JobSpec &spec)
{
    const QString &slice = spec.extras.migProfile;
    Json resources = compact({
        {"requests", compact({{"cpu", spec.cpu}, {"memory", spec.memory}})},
        {"limits", compact({{"cpu", spec.cpuLimit},
                            {"memory", spec.memoryLimit},
                            {spec.gpuResourceName(), onlyIf(spec.gpuCount() > 0, QString::number(spec.gpuCount()))},
                            {"nvidia.com/mig-"_L1 + slice, onlyIf(!slice.isEmpty(), u"1"_s)}})},
    });
    mergeAt(resources, "limits", pairsIn(spec.extras.resources));
    return resources;
}

Json restrictionsOf(const ClusterFacts &facts)
{
    if (!facts.demandsRestrictedPods)
        return Json::object();
    return {{u"allowPrivilegeEscalation"_s, false}, {u"capabilities"_s, Json{{u"drop"_s, JsonArray{u"ALL"_s}}}}};
}

Json privilegesOf(const Extras &extras, const ClusterFacts &facts)
{
    Json security = restrictionsOf(facts);
    if (extras.allowsEscalation || extras.preventsEscalation)
        security["allowPrivilegeEscalation"] = extras.allowsEscalation;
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

Json containerOf(const JobSpec &spec, const ClusterFacts &facts)
{
    JsonArray ports;
    for (const Port &port : spec.ports)
        ports.push_back(Json{{"containerPort", port.container.toInt()}});
    // Most images start a shell or Python, which end at once unless they have a terminal to wait on.
    const bool awaitsUser =
        spec.type == JobType::Interactive && spec.words.isEmpty() && !spec.isBoardItself() && !spec.isRun();
    return compact({
        {"name", u"main"_s},
        {"image", spec.isBoardItself() ? boardImageOf(spec, facts) : spec.image},
        {"imagePullPolicy", spec.pullPolicy},
        {spec.replacesEntrypoint || spec.isBoardItself() ? u"command"_s : u"args"_s,
         containerWords(commandOf(spec, facts))},
        {"workingDir", spec.workingDir},
        {"env", environmentOf(spec, facts)},
        {"ports", ports},
        {"resources", resourcesOf(spec)},
        {"volumeMounts", mountsOf(spec)},
        {"securityContext", privilegesOf(spec.extras, facts)},
        {"stdin", onlyIf(spec.extras.keepsInputOpen || awaitsUser)},
        {"tty", onlyIf(spec.extras.hasTerminal || (awaitsUser && spec.ports.isEmpty()))},
    });
}

Json identityOf(const JobSpec &spec, const ClusterFacts &facts)
{
    const bool isRestricted = facts.demandsRestrictedPods;
    JsonArray groups;
    std::ranges::transform(spec.extras.supplementalGroups.split(u',', Qt::SkipEmptyParts), std::back_inserter(groups),
                           number);
    return compact({
        {"runAsUser",
         spec.user.isEmpty() ? onlyIf(isRestricted && !facts.assignsUserIds, fallbackUser) : number(spec.user)},
        {"runAsGroup", number(spec.group)},
        {"fsGroup", number(spec.fsGroup)},
        {"supplementalGroups", groups},
        {"runAsNonRoot", onlyIf(isRestricted)},
        {"seccompProfile", onlyIf(isRestricted, Json{{"type", u"RuntimeDefault"_s}})},
    });
}

Json podSpecOf(const JobSpec &spec, const ClusterFacts &facts)
{
    Json pod = compact({
        {"restartPolicy", u"Never"_s},
        // A Service called jupyter would set JUPYTER_PORT to an address, with which Jupyter does not start.
        {"enableServiceLinks", false},
        {"serviceAccountName", spec.extras.serviceAccount},
        {"runtimeClassName", spec.extras.runtimeClass},
        {"nodeSelector", pairsIn(spec.extras.nodeSelector)},
        {"containers", JsonArray{containerOf(spec, facts)}},
        {"volumes", volumesOf(spec)},
        {"imagePullSecrets", onlyIf(!spec.pullSecret.isEmpty(), JsonArray{Json{{"name", spec.pullSecret}}})},
        {"securityContext", identityOf(spec, facts)},
        {"hostIPC", onlyIf(spec.extras.sharesHostIpc)},
        {"hostNetwork", onlyIf(spec.extras.sharesHostNetwork)},
        {"dnsPolicy", onlyIf(spec.extras.sharesHostNetwork, u"ClusterFirstWithHostNet"_s)},
    });
    for (Json container : volumeContainersOf(spec, facts.site)) {
        mergeAt(container, "securityContext", restrictionsOf(facts));
        // A quota that demands amounts demands them of every container. One that has ended adds nothing to the pod's.
        if (!hasMember(container, "restartPolicy"))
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

Json podAnnotationsOf(const JobSpec &spec)
{
    // A mesh's proxy that runs as a plain container never ends, and so neither would the job.
    Json annotations{{"sidecar.istio.io/nativeSidecar", "true"},
                     {"config.alpha.linkerd.io/proxy-enable-native-sidecar", "true"}};
    // Autoscalers would otherwise restart it, to pack the nodes more tightly.
    if (spec.type == JobType::Training)
        overlay(annotations,
                {{"karpenter.sh/do-not-disrupt", "true"}, {"cluster-autoscaler.kubernetes.io/safe-to-evict", "false"}});
    if (const QString resource = spec.gpuResourceName(); spec.gpuCount() > 0 && !isAcceleratorResource(resource))
        setMember(annotations, annotation::gpuResource, resource);
    overlay(annotations, pairsIn(spec.extras.annotations));
    return annotations;
}

} // namespace

Json jobManifest(const JobSpec &spec, const ClusterFacts &facts)
{
    const Extras &extras = spec.extras;
    Json job = resource::jobs.object({{"metadata", ourMetadata(spec.nameSpace, spec.name)}});
    mergeAt(job, "metadata.labels", {{"app.kubernetes.io/name", spec.name}, {label::type, nameOf(spec.type)}});
    mergeAt(job, "metadata.labels", pairsIn(extras.labels));
    mergeAt(job, "metadata.annotations", pairsIn(extras.annotations));
    mergeAt(job, "metadata.annotations",
            compact({
                {annotation::owner, facts.user},
                {annotation::steps, extras.steps},
                {annotation::logDir, onlyIf(spec.hasBoard, effectiveLogDir(spec))},
                {annotation::boardImage, onlyIf(spec.hasBoard, boardImageOf(spec, facts))},
                {annotation::bucketSecret, onlyIf(spec.hasBoard, spec.bucket.secret)},
                {annotation::bucketEndpoint, onlyIf(spec.hasBoard, spec.bucket.endpoint)},
            }));

    const Json podMetadata =
        compact({{"labels", valueAt(job, "metadata.labels")}, {"annotations", podAnnotationsOf(spec)}});
    job["spec"] = failurePolicyOf(spec);
    mergeAt(job, "spec",
            compact({
                {"completions", number(extras.completions)},
                {"parallelism", number(extras.parallelism)},
                {"activeDeadlineSeconds", secondsIn(spec.timeLimit)},
                {"ttlSecondsAfterFinished", secondsIn(extras.timeToLive)},
                {"template", Json{{"metadata", podMetadata}, {"spec", podSpecOf(spec, facts)}}},
            }));
    addScheduling(job, spec, facts);
    return job;
}

Json auxiliaryJob(const JobSpec &spec, ClusterFacts facts, QLatin1StringView type)
{
    facts.backendFacts.reset();
    Json job = jobManifest(spec, facts);
    // It must not keep a node that an autoscaler could give back.
    setAt(job, "spec.template.metadata.annotations", podAnnotationsOf({.type = JobType::Interactive}));
    setAt(job, "metadata.annotations",
          picked(objectAt(job, "metadata.annotations"), {annotation::format, annotation::owner}));
    for (const char *labels : {"metadata.labels", "spec.template.metadata.labels"})
        mergeAt(job, labels, {{label::type, type}});
    return job;
}

} // namespace gpuperch::k8s
