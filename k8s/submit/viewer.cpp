#include "k8s/submit/viewer.h"

#include "k8s/api/objects.h"
#include "k8s/api/resource.h"
#include "k8s/kinds/discovery.h"
#include "k8s/kinds/podsets.h"
#include "k8s/labels.h"
#include "k8s/submit/bucketlogs.h"
#include "k8s/submit/failurepolicy.h"
#include "k8s/submit/podscript.h"
#include "k8s/submit/scheduling.h"
#include "k8s/submit/services.h"
#include "models/boards/boardcommand.h"
#include "models/duration.h"
#include "models/submit/clusterfacts.h"
#include "models/submit/inputrules.h"
#include "models/submit/logdir.h"

#include <QDir>
#include <QJsonArray>

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

// A tab asks every 3 s, and the Loss column every 5.
constexpr auto shortestIdleTime = 8s;
constexpr std::chrono::days longestWait{30};

QJsonObject podSpecOf(const QJsonObject &job)
{
    return objectAt(mainTemplateOf(job), "spec");
}

QJsonObject volumeNamed(const QJsonObject &podSpec, const QJsonValue &name)
{
    for (const auto &volume : podSpec["volumes"_L1].toArray()) {
        if (volume["name"_L1] == name)
            return volume.toObject();
    }
    return {};
}

void placeViewer(QJsonObject &spec, const QJsonObject &job, const LogMount &logs, const ViewerPlacement &placement)
{
    const bool isOnAnyNode = logs.volume.isEmpty() || logs.volume.contains("nfs"_L1);
    const bool followsTrainer =
        placement.kind == ViewerPlacement::BesideTrainer || placement.kind == ViewerPlacement::AfterTrainer;
    // A bare pod may have no labels to follow.
    const bool isFree =
        followsTrainer ? trainerLabels(job).isEmpty() : isOnAnyNode || placement.kind == ViewerPlacement::Anywhere;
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
    else if (placement.kind == ViewerPlacement::BesideHolder || logs.volume.contains("hostPath"_L1))
        requireNode(spec, placement.node);
    else // A bound claim has its own constraints, and may outlast the node.
        preferNode(spec, placement.node);
}

// The first is cluster-autoscaler's. With the second, Karpenter counts a node as empty.
QJsonObject evictability()
{
    return {{u"cluster-autoscaler.kubernetes.io/safe-to-evict"_s, u"true"_s},
            {u"controller.kubernetes.io/pod-deletion-cost"_s, u"-2147483647"_s}};
}

/// What both kinds of viewer have: their metadata and their pod.
QJsonObject viewerOutline(const QJsonObject &job, const LogMount &logs, const ViewerSetup &setup)
{
    const QString jobName = nameIn(job);
    QJsonObject metadata = dependentMetadata(job, viewerName(jobName));
    mergeAt(metadata, "labels",
            {{u"app.kubernetes.io/name"_s, u"tensorboard"_s},
             {u"app.kubernetes.io/part-of"_s, jobName},
             {label::viewerOf, jobName}});
    mergeAt(metadata, "annotations",
            picked(objectAt(job, "metadata.annotations"), {annotation::bucketSecret, annotation::bucketEndpoint}));
    mergeAt(metadata, "annotations", {{annotation::logDir, logs.logDir}});

    QJsonObject spec = inheritedFrom(podSpecOf(job));
    spec["containers"_L1] = QJsonArray{viewerContainer(logs, setup.image)};
    spec["automountServiceAccountToken"_L1] = false;
    spec["terminationGracePeriodSeconds"_L1] = 1;
    if (logs.volume.isEmpty())
        addBucketAccess(spec, logs.logDir, bucketAccessOf(job));
    else
        spec["volumes"_L1] = QJsonArray{logs.volume};
    placeViewer(spec, job, logs, setup.placement);

    QJsonObject viewer{{u"metadata"_s, metadata}};
    mergeAt(viewer, "spec.template.metadata",
            {{u"labels"_s, objectAt(metadata, "labels")}, {u"annotations"_s, evictability()}});
    setAt(viewer, "spec.template.spec", spec);
    return viewer;
}

QJsonObject followedLabelsOf(const QJsonObject &viewer)
{
    constexpr auto terms = "spec.template.spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution";
    return objectAt(objectsAt(viewer, terms).value(0), "labelSelector.matchLabels");
}

} // namespace

bool outlivesPod(const QJsonObject &volume)
{
    const auto fleeting = {"emptyDir"_L1, "ephemeral"_L1, "configMap"_L1,
                           "secret"_L1,   "projected"_L1, "downwardAPI"_L1};
    return !volume.isEmpty() && std::ranges::none_of(fleeting, [&volume](auto key) { return volume.contains(key); });
}

QString LogMount::claimName() const
{
    return volume["persistentVolumeClaim"_L1]["claimName"_L1].toString();
}

Result<LogMount> logMountOf(const QJsonObject &job, const QString &logDir)
{
    const QJsonObject podSpec = podSpecOf(job);
    if (isBucketUrl(logDir))
        return LogMount{logDir, objectsAt(podSpec, "containers").value(0)};
    QStringList lastingPaths;
    for (const auto &container : podSpec["containers"_L1].toArray()) {
        const QString workingDir = container["workingDir"_L1].toString();
        const bool standsAlone = logDir.startsWith(u'/') || workingDir.isEmpty();
        LogMount innermost{QDir::cleanPath(standsAlone ? logDir : workingDir + u'/' + logDir), container.toObject()};
        for (const auto &mount : container["volumeMounts"_L1].toArray()) {
            const QString path = mount["mountPath"_L1].toString();
            const QJsonObject volume = volumeNamed(podSpec, mount["name"_L1]);
            if (outlivesPod(volume))
                lastingPaths.append(path);
            if (isWithin(innermost.logDir, path)
                && isWithin(path, innermost.mount.value("mountPath"_L1).toString(u"/"_s))) {
                innermost.mount = mount.toObject();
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
QJsonObject trainerLabels(const QJsonObject &job)
{
    const QString uid = textAt(job, "metadata.uid");
    const WorkloadKind *kind = servedKindOf(job).kind;
    if (kind == &podKind())
        return objectAt(job, "metadata.labels");
    if (kind && kind != &jobKind())
        return {{QLatin1StringView(kind->podLabel), nameIn(job)}};
    return uid.isEmpty() ? QJsonObject{{u"job-name"_s, nameIn(job)}} : QJsonObject{{u"controller-uid"_s, uid}};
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

QJsonObject viewerContainer(const LogMount &logs, const QString &image)
{
    QJsonObject mount = logs.mount;
    mount["readOnly"_L1] = true;
    mount.remove("mountPropagation"_L1);
    const QJsonObject resources{
        {u"requests"_s, QJsonObject{{u"cpu"_s, u"50m"_s}, {u"memory"_s, u"256Mi"_s}}},
        {u"limits"_s, QJsonObject{{u"cpu"_s, u"1"_s}, {u"memory"_s, u"2Gi"_s}}},
    };
    QJsonObject container{
        {u"name"_s, u"tensorboard"_s},
        {u"image"_s, image},
        {u"command"_s, containerWords(BoardCommand{logs.logDir}.words())},
        {u"resources"_s, resources},

        {u"terminationMessagePolicy"_s, u"FallbackToLogsOnError"_s},
    };
    if (!logs.mount.isEmpty())
        container["volumeMounts"_L1] = QJsonArray{mount};
    if (logs.container["image"_L1] == image)
        container.insert("imagePullPolicy"_L1, logs.container["imagePullPolicy"_L1]);

    // The trainer's identity and restrictions, but none of its privileges.
    const QJsonObject trainer = logs.container["securityContext"_L1].toObject();
    QJsonObject security = picked(trainer, {"runAsUser"_L1, "runAsGroup"_L1, "runAsNonRoot"_L1, "seccompProfile"_L1});
    security["allowPrivilegeEscalation"_L1] = false;
    if (const QJsonValue dropped = trainer["capabilities"_L1]["drop"_L1]; dropped.isArray())
        security["capabilities"_L1] = QJsonObject{{u"drop"_s, dropped}};
    container["securityContext"_L1] = security;
    return container;
}

QJsonObject viewerFor(const QJsonObject &job, const LogMount &logs, const ViewerSetup &setup)
{
    QJsonObject viewer = resource::jobs.object(viewerOutline(job, logs, setup));
    setAt(viewer, "metadata.name", viewerJobName(nameIn(job)));
    mergeAt(viewer, "metadata.labels", {{label::type, label::viewerType}});
    setAt(viewer, "spec.template.spec.restartPolicy", u"Never"_s);
    mergeAt(viewer, "spec", serverPolicy(u"tensorboard"_s));
    // Long enough for a client that is connected to see that it ended, and was not deleted.
    setAt(viewer, "spec.ttlSecondsAfterFinished", 5);

    QString service;
    if (!followedLabelsOf(viewer).isEmpty()) {
        service = serviceName(nameIn(job) + "-training"_L1 + setup.tag);
        mergeAt(viewer, "metadata.annotations", {{annotation::trainingService, service}});
        // The job may end without the viewer ever having had a node beside it, and then nothing else would end that.
        const qint64 limit = setup.isQueued ? 0 : valueAt(job, "spec.activeDeadlineSeconds").toInteger();
        setAt(viewer, "spec.activeDeadlineSeconds",
              qint64{limit > 0 ? limit + setup.idleTime.count() : std::chrono::seconds(longestWait).count()});
    }
    endWhenIdle(viewer, setup.idleTime, service);
    return viewer;
}

QJsonObject sharedViewerFor(const QJsonObject &job, const LogMount &logs, const ViewerSetup &setup,
                            const QString &prefix)
{
    QJsonObject viewer = resource::deployments.object(viewerOutline(job, logs, setup));
    mergeAt(viewer, "spec",
            {{u"replicas"_s, 1},
             {u"revisionHistoryLimit"_s, 0},
             // A second pod beside the old one might not fit a quota, or get the volume.
             {u"strategy"_s, QJsonObject{{u"type"_s, u"Recreate"_s}}},
             {u"selector"_s, QJsonObject{{u"matchLabels"_s, QJsonObject{{label::viewerOf, nameIn(job)}}}}}});
    QJsonObject container = objectsAt(viewer, "spec.template.spec.containers").first();
    const BoardCommand command{.logDir = logs.logDir, .pathPrefix = prefix, .isPublic = true};
    container["command"_L1] = containerWords(command.words());
    setAt(viewer, "spec.template.spec.containers", QJsonArray{container});
    return viewer;
}

QJsonObject trainingServiceOf(const QJsonObject &viewer)
{
    const QString name = annotationOf(viewer, annotation::trainingService);
    if (name.isEmpty())
        return {};
    QJsonObject service = headlessServiceFor(viewer, name, followedLabelsOf(viewer), Members::Ready);
    mergeAt(service, "metadata.labels", {{label::type, label::viewerType}});
    return service;
}

void endWhenIdle(QJsonObject &server, std::chrono::seconds idleTime, const QString &trainingService)
{
    QJsonArray containers = valueAt(server, "spec.template.spec.containers").toArray();
    QJsonObject container = containers.first().toObject();
    const QJsonArray board = container.take("command"_L1).toArray();
    container["command"_L1] = containerWords(podScript({"addresses"_L1, "viewer"_L1})
                                             << QString::number(idleTime.count()) << trainingService);
    container["args"_L1] = board;
    containers[0] = container;
    setAt(server, "spec.template.spec.containers", containers);
    appendAt(server, "spec.podFailurePolicy.rules", {exitRule(u"FailJob"_s, textAt(container, "name"), {idleStatus})});

    // A mesh's proxy would outlive TensorBoard, which needs none on its loopback interface.
    mergeAt(server, "spec.template.metadata.labels", {{u"sidecar.istio.io/inject"_s, u"false"_s}});
    mergeAt(server, "spec.template.metadata.annotations", {{u"linkerd.io/inject"_s, u"disabled"_s}});
    mergeAt(server, "spec.template.metadata.annotations", evictability());
}

std::chrono::seconds viewerIdleTime(const SiteDefaults &site)
{
    return std::max(parseDuration(site.viewerIdle).value_or(*parseDuration(SiteDefaults().viewerIdle)),
                    shortestIdleTime);
}

QJsonObject inheritedFrom(const QJsonObject &podSpec)
{
    QJsonObject spec =
        picked(podSpec, {"securityContext"_L1, "imagePullSecrets"_L1, "serviceAccountName"_L1, "tolerations"_L1});
    // Managed clusters taint their GPU nodes, and add this toleration only to pods that ask for a GPU.
    for (const QJsonObject &container : objectsAt(podSpec, "containers")) {
        for (const QString &name : objectAt(container, "resources.limits").keys()) {
            if (name.contains(u'/'))
                appendAt(spec, "tolerations",
                         {QJsonObject{{u"key"_s, name}, {u"operator"_s, u"Exists"_s}, {u"effect"_s, u"NoSchedule"_s}}});
        }
    }
    return spec;
}

} // namespace gpuperch::k8s
