#include "k8s/submit/viewer.h"

#include "k8s/api/objects.h"
#include "k8s/api/resource.h"
#include "k8s/kinds/discovery.h"
#include "k8s/kinds/podsets.h"
#include "k8s/labels.h"
#include "k8s/submit/bucketlogs.h"
#include "k8s/submit/scheduling.h"
#include "models/boards/boardcommand.h"
#include "models/submit/logdir.h"

#include <QDir>
#include <QJsonArray>

namespace gpuperch::k8s {
namespace {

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

QJsonObject viewerPodSpec(const QJsonObject &job, const LogMount &logs, const QString &image,
                          const ViewerPlacement &placement)
{
    QJsonObject spec = inheritedFrom(podSpecOf(job));
    spec["containers"_L1] = QJsonArray{viewerContainer(logs, image)};
    spec["automountServiceAccountToken"_L1] = false;
    spec["terminationGracePeriodSeconds"_L1] = 1;
    if (logs.volume.isEmpty()) {
        addBucketAccess(spec, logs.logDir, bucketAccessOf(job));
        return spec;
    }
    spec["volumes"_L1] = QJsonArray{logs.volume};
    if (const QString node = textAt(job, "spec.nodeName"); !node.isEmpty()) // A bare pod may have no labels to follow.
        requireNode(spec, node);
    else if (placement.kind == ViewerPlacement::BesideTrainer && !logs.volume.contains("nfs"_L1))
        requireNeighbour(spec, trainerLabels(job));
    else if (placement.kind == ViewerPlacement::OnNode && logs.volume.contains("hostPath"_L1))
        requireNode(spec, placement.node);
    else if (placement.kind
             == ViewerPlacement::OnNode) // A bound claim has its own constraints, and may outlast the node.
        preferNode(spec, placement.node);
    return spec;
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

QString viewerName(const QString &jobName)
{
    return jobName + "-tensorboard"_L1;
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

QJsonObject viewerFor(const QJsonObject &job, const LogMount &logs, const QString &image,
                      const ViewerPlacement &placement)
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
    const QJsonObject labels = objectAt(metadata, "labels");
    const QJsonObject spec{
        {u"replicas"_s, 1},
        {u"revisionHistoryLimit"_s, 0},
        // A second pod beside the old one might not fit a quota, or get the volume.
        {u"strategy"_s, QJsonObject{{u"type"_s, u"Recreate"_s}}},
        {u"selector"_s, QJsonObject{{u"matchLabels"_s, QJsonObject{{label::viewerOf, jobName}}}}},
        {u"template"_s, QJsonObject{{u"metadata"_s, QJsonObject{{u"labels"_s, labels}}},
                                    {u"spec"_s, viewerPodSpec(job, logs, image, placement)}}},
    };
    return resource::deployments.object({{u"metadata"_s, metadata}, {u"spec"_s, spec}});
}

void makePublic(QJsonObject &viewer, const QString &prefix)
{
    QJsonObject container = objectsAt(viewer, "spec.template.spec.containers").first();
    const BoardCommand command{
        .logDir = annotationOf(viewer, annotation::logDir), .pathPrefix = prefix, .isPublic = true};
    container["command"_L1] = containerWords(command.words());
    setAt(viewer, "spec.template.spec.containers", QJsonArray{container});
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
