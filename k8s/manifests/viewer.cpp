#include "k8s/manifests/viewer.h"

#include "base/duration.h"
#include "k8s/api/resource.h"
#include "k8s/manifests/bucketlogs.h"
#include "k8s/manifests/failurepolicy.h"
#include "k8s/manifests/helperpod.h"
#include "k8s/manifests/podscript.h"
#include "k8s/manifests/scheduling.h"
#include "k8s/manifests/services.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podsets.h"
#include "k8s/objects/records.h"
#include "models/domain/clusterfacts.h"
#include "models/domain/names.h"
#include "models/rules/input/boardcommand.h"
#include "models/rules/input/logdir.h"

#include <QDir>

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

// A tab asks every 3 s, and the Loss column every 5.
constexpr auto shortestIdleTime = 8s;
constexpr std::chrono::days longestWait{30};

Json podSpecOf(const Json &job)
{
    return objectAt(mainTemplateOf(job), "spec");
}

Json volumeNamed(const Json &podSpec, const Json &name)
{
    for (const auto &volume : arrayAt(podSpec, "volumes")) {
        if (valueAt(volume, "name") == name)
            return asObject(volume);
    }
    return Json::object();
}

void placeViewer(Json &spec, const Json &job, const LogMount &logs, const ViewerPlacement &placement)
{
    const bool isOnAnyNode = logs.volume.empty() || hasMember(logs.volume, "nfs");
    const bool followsTrainer =
        placement.kind == ViewerPlacement::BesideTrainer || placement.kind == ViewerPlacement::AfterTrainer;
    // A bare pod may have no labels to follow.
    const bool isFree =
        followsTrainer ? trainerLabels(job).empty() : isOnAnyNode || placement.kind == ViewerPlacement::Anywhere;
    if (const QString node = textAt(job, "spec.nodeName"); !node.isEmpty() && !isOnAnyNode) {
        requireNode(spec, node);
        return;
    }
    if (isFree)
        return;
    if (followsTrainer && (isOnAnyNode || placement.kind == ViewerPlacement::AfterTrainer))
        requirePredecessor(spec, trainerLabels(job));
    else if (followsTrainer)
        requireNeighbour(spec, trainerLabels(job));
    else if (placement.kind == ViewerPlacement::BesideHolder || hasMember(logs.volume, "hostPath"))
        requireNode(spec, placement.node);
    else // A bound claim has its own constraints, and may outlast the node.
        preferNode(spec, placement.node);
}

// The first is cluster-autoscaler's. With the second, Karpenter counts a node as empty.
Json evictability()
{
    return {{u"cluster-autoscaler.kubernetes.io/safe-to-evict"_s, u"true"_s},
            {u"controller.kubernetes.io/pod-deletion-cost"_s, u"-2147483647"_s}};
}

/// What both kinds of viewer have: their metadata and their pod.
Json viewerOutline(const Json &job, const LogMount &logs, const ViewerSetup &setup)
{
    const QString jobName = nameIn(job);
    Json metadata = dependentMetadata(job, viewerName(jobName));
    mergeAt(metadata, "labels",
            {{"app.kubernetes.io/name", u"tensorboard"_s},
             {"app.kubernetes.io/part-of", jobName},
             {label::viewerOf, jobName}});
    mergeAt(metadata, "annotations",
            picked(objectAt(job, "metadata.annotations"), {annotation::bucketSecret, annotation::bucketEndpoint}));
    mergeAt(metadata, "annotations", {{annotation::logDir, logs.logDir}});

    Json spec = inheritedFrom(podSpecOf(job));
    spec["containers"] = JsonArray{viewerContainer(logs, setup.image)};
    spec["automountServiceAccountToken"] = false;
    spec["terminationGracePeriodSeconds"] = 1;
    if (logs.volume.empty())
        addBucketAccess(spec, logs.logDir, bucketAccessOf(job));
    else
        spec["volumes"] = JsonArray{logs.volume};
    placeViewer(spec, job, logs, setup.placement);

    Json viewer{{"metadata", metadata}};
    mergeAt(viewer, "spec.template.metadata",
            {{"labels", objectAt(metadata, "labels")}, {"annotations", evictability()}});
    setAt(viewer, "spec.template.spec", spec);
    adaptHelperPod(viewer["spec"]["template"], setup.facts, {mainTemplateOf(job)});
    return viewer;
}

Json followedLabelsOf(const Json &viewer)
{
    constexpr auto terms = "spec.template.spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution";
    return objectAt(objectsAt(viewer, terms).value(0), "labelSelector.matchLabels");
}

} // namespace

bool outlivesPod(const Json &volume)
{
    const auto fleeting = {"emptyDir"_L1, "ephemeral"_L1, "configMap"_L1,
                           "secret"_L1,   "projected"_L1, "downwardAPI"_L1};
    return !volume.empty() && std::ranges::none_of(fleeting, [&volume](auto key) { return hasMember(volume, key); });
}

QString LogMount::claimName() const
{
    return textAt(volume, "persistentVolumeClaim.claimName");
}

Result<LogMount> logMountOf(const Json &job, const QString &logDir)
{
    const Json podSpec = podSpecOf(job);
    if (isBucketUrl(logDir))
        return LogMount{logDir, objectsAt(podSpec, "containers").value(0)};
    QStringList lastingPaths;
    for (const auto &container : arrayAt(podSpec, "containers")) {
        const QString workingDir = textAt(container, "workingDir");
        const bool standsAlone = logDir.startsWith(u'/') || workingDir.isEmpty();
        LogMount innermost{QDir::cleanPath(standsAlone ? logDir : workingDir + u'/' + logDir), asObject(container)};
        for (const auto &mount : arrayAt(container, "volumeMounts")) {
            const QString path = textAt(mount, "mountPath");
            const Json volume = volumeNamed(podSpec, valueAt(mount, "name"));
            if (outlivesPod(volume))
                lastingPaths.append(path);
            if (isWithin(innermost.logDir, path)
                && isWithin(path, asText(valueAt(innermost.mount, "mountPath"), u"/"_s))) {
                innermost.mount = asObject(mount);
                innermost.volume = volume;
            }
        }
        if (outlivesPod(innermost.volume))
            return innermost;
    }
    if (lastingPaths.isEmpty())
        return badInput(
            Tr::tr("This job has no lasting volume, so TensorBoard cannot see its logs. Submit it again with one."));
    return badInput(Tr::tr("“%1” is not on one of this job's lasting volumes. Give a path under %2.")
                        .arg(logDir, lastingPaths.join(Tr::tr(" or "))));
}

// By uid once there is one: a deleted job of the same name may still have a pod.
Json trainerLabels(const Json &job)
{
    const QString uid = textAt(job, "metadata.uid");
    const WorkloadKind *kind = servedKindOf(job).kind;
    if (kind == &podKind())
        return objectAt(job, "metadata.labels");
    if (kind && !kind->podLabel)
        return objectAt(job, "spec.selector.matchLabels");
    if (kind && kind != &jobKind())
        return {{QLatin1StringView(kind->podLabel), nameIn(job)}};
    return uid.isEmpty() ? Json{{"job-name", nameIn(job)}} : Json{{"controller-uid", uid}};
}

QString viewerName(const QString &jobName)
{
    return jobName + "-tensorboard"_L1;
}

QString viewerJobName(const QString &jobName)
{
    // A Job's name becomes a label, and so must be shorter than a Deployment's.
    return isLabelName(viewerName(jobName)) ? viewerName(jobName) : serviceName(viewerName(jobName));
}

Json viewerContainer(const LogMount &logs, const QString &image)
{
    Json mount = logs.mount;
    mount["readOnly"] = true;
    takeMember(mount, "mountPropagation");
    const Json resources{
        {"requests", Json{{"cpu", u"50m"_s}, {"memory", u"256Mi"_s}}},
        {"limits", Json{{"cpu", u"1"_s}, {"memory", u"2Gi"_s}}},
    };
    Json container{
        {"name", u"tensorboard"_s},
        {"image", image},
        {"command", containerWords(BoardCommand{logs.logDir}.words())},
        {"resources", resources},

        {"terminationMessagePolicy", u"FallbackToLogsOnError"_s},
    };
    if (!logs.mount.empty())
        container["volumeMounts"] = JsonArray{mount};
    if (valueAt(logs.container, "image") == image)
        setMember(container, "imagePullPolicy", valueAt(logs.container, "imagePullPolicy"));

    // The trainer's identity and restrictions, but none of its privileges.
    const Json trainer = objectAt(logs.container, "securityContext");
    Json security = picked(trainer, {"runAsUser", "runAsGroup", "runAsNonRoot", "seccompProfile"});
    security["allowPrivilegeEscalation"] = false;
    if (const Json dropped = valueAt(trainer, "capabilities.drop"); dropped.is_array())
        security["capabilities"] = Json{{"drop", dropped}};
    container["securityContext"] = security;
    return container;
}

Json viewerFor(const Json &job, const LogMount &logs, const ViewerSetup &setup)
{
    Json viewer = resource::jobs.object(viewerOutline(job, logs, setup));
    setAt(viewer, "metadata.name", viewerJobName(nameIn(job)));
    mergeAt(viewer, "metadata.labels", {{label::type, label::viewerType}});
    setAt(viewer, "spec.template.spec.restartPolicy", u"Never"_s);
    mergeAt(viewer, "spec", serverPolicy(u"tensorboard"_s));
    // Long enough for a client that is connected to see that it ended, and was not deleted.
    setAt(viewer, "spec.ttlSecondsAfterFinished", 5);

    QString service;
    if (!followedLabelsOf(viewer).empty()) {
        service = serviceName(nameIn(job) + "-training"_L1 + setup.tag);
        mergeAt(viewer, "metadata.annotations", {{annotation::trainingService, service}});
        // The job may end without the viewer ever having had a node beside it, and then nothing else would end that.
        const qint64 limit = setup.isQueued ? 0 : asInteger(valueAt(job, "spec.activeDeadlineSeconds"));
        setAt(viewer, "spec.activeDeadlineSeconds",
              qint64{limit > 0 ? limit + setup.idleTime.count() : std::chrono::seconds(longestWait).count()});
    }
    endWhenIdle(viewer, setup.idleTime, service);
    return viewer;
}

Json sharedViewerFor(const Json &job, const LogMount &logs, const ViewerSetup &setup, const QString &prefix)
{
    Json viewer = resource::deployments.object(viewerOutline(job, logs, setup));
    mergeAt(viewer, "spec",
            {{"replicas", 1},
             {"revisionHistoryLimit", 0},
             // A second pod beside the old one might not fit a quota, or get the volume.
             {"strategy", Json{{"type", u"Recreate"_s}}},
             {"selector", Json{{"matchLabels", Json{{label::viewerOf, nameIn(job)}}}}}});
    Json container = objectsAt(viewer, "spec.template.spec.containers").first();
    const BoardCommand command{.logDir = logs.logDir, .pathPrefix = prefix, .isPublic = true};
    container["command"] = containerWords(command.words());
    setAt(viewer, "spec.template.spec.containers", JsonArray{container});
    return viewer;
}

Json trainingServiceOf(const Json &viewer)
{
    const QString name = annotationOf(viewer, annotation::trainingService);
    if (name.isEmpty())
        return Json::object();
    Json service = headlessServiceFor(viewer, name, followedLabelsOf(viewer), Members::Ready);
    mergeAt(service, "metadata.labels", {{label::type, label::viewerType}});
    return service;
}

void endWhenIdle(Json &server, std::chrono::seconds idleTime, const QString &trainingService)
{
    JsonArray containers = arrayAt(server, "spec.template.spec.containers");
    Json container = objectAt(containers, "0");
    const JsonArray board = asArray(takeMember(container, "command"));
    container["command"] = containerWords(podScript({"addresses"_L1, "viewer"_L1})
                                          << QString::number(idleTime.count()) << trainingService);
    container["args"] = board;
    containers[0] = container;
    setAt(server, "spec.template.spec.containers", containers);
    appendAt(server, "spec.podFailurePolicy.rules", {exitRule(u"FailJob"_s, textAt(container, "name"), {idleStatus})});

    // A mesh's proxy would outlive TensorBoard, which needs none on its loopback interface.
    mergeAt(server, "spec.template.metadata.labels", {{"sidecar.istio.io/inject", u"false"_s}});
    mergeAt(server, "spec.template.metadata.annotations", {{"linkerd.io/inject", u"disabled"_s}});
    mergeAt(server, "spec.template.metadata.annotations", evictability());
}

std::chrono::seconds viewerIdleTime(const SiteDefaults &site)
{
    return std::max(parseDuration(site.viewerIdle).value_or(*parseDuration(SiteDefaults().viewerIdle)),
                    shortestIdleTime);
}

Json inheritedFrom(const Json &podSpec)
{
    Json spec = picked(podSpec, {"securityContext", "imagePullSecrets", "serviceAccountName", "tolerations"});
    // Managed clusters taint their GPU nodes, and add this toleration only to pods that ask for a GPU.
    for (const Json &container : objectsAt(podSpec, "containers")) {
        for (const QString &name : keysOf(objectAt(container, "resources.limits"))) {
            if (name.contains(u'/'))
                appendAt(spec, "tolerations",
                         {Json{{"key", name}, {"operator", u"Exists"_s}, {"effect", u"NoSchedule"_s}}});
        }
    }
    return spec;
}

} // namespace gpuperch::k8s
