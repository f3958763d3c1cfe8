#include "k8s/submit/viewer.h"

#include "k8s/api/resource.h"
#include "k8s/labels.h"
#include "models/boards/boardcommand.h"
#include "models/submit/logdir.h"

#include <QDir>
#include <QJsonArray>

namespace gpuperch::k8s {
namespace {

QJsonObject podSpecOf(const QJsonObject &job)
{
    return job["spec"_L1]["template"_L1]["spec"_L1].toObject();
}

void copyFields(const QJsonObject &from, QJsonObject &to, std::initializer_list<QLatin1StringView> keys)
{
    for (const QLatin1StringView key : keys) {
        if (from.contains(key))
            to[key] = from[key];
    }
}

bool outlivesPod(const QJsonObject &volume)
{
    const auto fleeting = {"emptyDir"_L1, "ephemeral"_L1, "configMap"_L1,
                           "secret"_L1,   "projected"_L1, "downwardAPI"_L1};
    return !volume.isEmpty() && std::ranges::none_of(fleeting, [&volume](auto key) { return volume.contains(key); });
}

QJsonObject volumeNamed(const QJsonObject &podSpec, const QJsonValue &name)
{
    for (const auto &volume : podSpec["volumes"_L1].toArray()) {
        if (volume["name"_L1] == name)
            return volume.toObject();
    }
    return {};
}

QJsonObject besideTrainer(const QJsonObject &job)
{
    // By uid once there is one: a deleted job of the same name may still have a pod.
    const QJsonValue metadata = job["metadata"_L1];
    const QJsonObject labels = metadata["uid"_L1].isString() ? QJsonObject{{u"controller-uid"_s, metadata["uid"_L1]}}
                                                             : QJsonObject{{u"job-name"_s, metadata["name"_L1]}};
    const QJsonObject term{{u"labelSelector"_s, QJsonObject{{u"matchLabels"_s, labels}}},
                           {u"topologyKey"_s, u"kubernetes.io/hostname"_s}};
    return {{u"podAffinity"_s, QJsonObject{{u"requiredDuringSchedulingIgnoredDuringExecution"_s, QJsonArray{term}}}}};
}

// A bound claim brings its own constraints and may outlast the node, so for a claim the node is only preferred.
QJsonObject onNode(const QString &node, bool isRequired)
{
    const QJsonObject match{{u"key"_s, u"metadata.name"_s}, {u"operator"_s, u"In"_s}, {u"values"_s, QJsonArray{node}}};
    const QJsonObject term{{u"matchFields"_s, QJsonArray{match}}};
    const QJsonObject required{
        {u"requiredDuringSchedulingIgnoredDuringExecution"_s, QJsonObject{{u"nodeSelectorTerms"_s, QJsonArray{term}}}}};
    const QJsonObject preferred{{u"preferredDuringSchedulingIgnoredDuringExecution"_s,
                                 QJsonArray{QJsonObject{{u"weight"_s, 100}, {u"preference"_s, term}}}}};
    return {{u"nodeAffinity"_s, isRequired ? required : preferred}};
}

// Managed clusters taint their GPU nodes, and add this toleration only to pods that ask for a GPU.
QJsonArray tolerationsFor(const QJsonObject &trainer, const LogMount &logs)
{
    QJsonArray tolerations = trainer["tolerations"_L1].toArray();
    for (const QString &name : logs.container["resources"_L1]["limits"_L1].toObject().keys()) {
        if (name.contains(u'/'))
            tolerations.append(
                QJsonObject{{u"key"_s, name}, {u"operator"_s, u"Exists"_s}, {u"effect"_s, u"NoSchedule"_s}});
    }
    return tolerations;
}

QJsonObject viewerPodSpec(const QJsonObject &job, const LogMount &logs, const QString &image,
                          const ViewerPlacement &placement)
{
    const QJsonObject trainer = podSpecOf(job);
    QJsonObject spec{{u"containers"_s, QJsonArray{viewerContainer(logs, image)}},
                     {u"volumes"_s, QJsonArray{logs.volume}},
                     {u"automountServiceAccountToken"_s, false},
                     {u"terminationGracePeriodSeconds"_s, 1}};
    copyFields(trainer, spec, {"securityContext"_L1, "imagePullSecrets"_L1, "serviceAccountName"_L1});
    if (const QJsonArray tolerations = tolerationsFor(trainer, logs); !tolerations.isEmpty())
        spec["tolerations"_L1] = tolerations;
    if (placement.kind == ViewerPlacement::BesideTrainer && !logs.volume.contains("nfs"_L1))
        spec["affinity"_L1] = besideTrainer(job);
    else if (placement.kind == ViewerPlacement::OnNode)
        spec["affinity"_L1] = onNode(placement.node, logs.volume.contains("hostPath"_L1));
    return spec;
}

} // namespace

QString LogMount::claimName() const
{
    return volume["persistentVolumeClaim"_L1]["claimName"_L1].toString();
}

Result<LogMount> logMountOf(const QJsonObject &job, const QString &logDir)
{
    const QJsonObject podSpec = podSpecOf(job);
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
        {u"command"_s, QJsonArray::fromStringList(BoardCommand{escapedForContainer(logs.logDir)}.words())},
        {u"resources"_s, resources},
        {u"volumeMounts"_s, QJsonArray{mount}},
        {u"terminationMessagePolicy"_s, u"FallbackToLogsOnError"_s},
    };
    if (logs.container["image"_L1] == image)
        copyFields(logs.container, container, {"imagePullPolicy"_L1});

    // The trainer's identity and restrictions, but none of its privileges.
    const QJsonObject trainer = logs.container["securityContext"_L1].toObject();
    QJsonObject security{{u"allowPrivilegeEscalation"_s, false}};
    copyFields(trainer, security, {"runAsUser"_L1, "runAsGroup"_L1, "runAsNonRoot"_L1, "seccompProfile"_L1});
    if (const QJsonValue dropped = trainer["capabilities"_L1]["drop"_L1]; dropped.isArray())
        security["capabilities"_L1] = QJsonObject{{u"drop"_s, dropped}};
    container["securityContext"_L1] = security;
    return container;
}

QJsonObject viewerFor(const QJsonObject &job, const LogMount &logs, const QString &image,
                      const ViewerPlacement &placement)
{
    const QJsonValue owner = job["metadata"_L1];
    const QString jobName = owner["name"_L1].toString();
    const QJsonObject labels{{u"app.kubernetes.io/name"_s, u"tensorboard"_s},
                             {u"app.kubernetes.io/part-of"_s, jobName},
                             {u"app.kubernetes.io/managed-by"_s, u"gpuperch"_s},
                             {label::viewerOf, jobName}};
    QJsonObject metadata{
        {u"name"_s, viewerName(jobName)},
        {u"namespace"_s, owner["namespace"_L1]},
        {u"labels"_s, labels},
        {u"annotations"_s,
         QJsonObject{{annotation::format, annotation::currentFormat}, {annotation::logDir, logs.logDir}}},
    };
    if (owner["uid"_L1].isString()) {
        metadata["ownerReferences"_L1] =
            QJsonArray{resource::jobs.object({{u"name"_s, jobName}, {u"uid"_s, owner["uid"_L1]}})};
    }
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

QString escapedForContainer(QString text)
{
    return text.replace("$$"_L1, "$$$$"_L1);
}

} // namespace gpuperch::k8s
