#include "k8s/submit/jobmanifest.h"

#include "k8s/api/resource.h"
#include "k8s/labels.h"
#include "k8s/submit/viewer.h"
#include "models/boards/boardcommand.h"
#include "models/duration.h"
#include "models/submit/logdir.h"

#include <QDir>
#include <QJsonArray>

namespace gpuperch::k8s {
namespace {

constexpr auto sharedMemoryVolume = "shared-memory"_L1;
constexpr int serverCompletions = 1'000'000;
constexpr int serverRetries = 3;

// Leaves out what is empty, so that the preview shows only what the user chose.
QJsonObject compact(std::initializer_list<std::pair<QString, QJsonValue>> fields)
{
    QJsonObject object;
    for (const auto &[key, value] : fields) {
        if (!value.isNull() && value != QString() && value != QJsonArray() && value != QJsonObject())
            object.insert(key, value);
    }
    return object;
}

QJsonValue onlyIf(bool condition, const QJsonValue &value = true)
{
    return condition ? value : QJsonValue();
}

QJsonValue number(const QString &text)
{
    return onlyIf(!text.isEmpty(), text.toInt());
}

QString volumeName(qsizetype index)
{
    return u"volume-%1"_s.arg(index);
}

QJsonObject volumeOf(const JobSpec &spec, qsizetype index)
{
    const Volume &volume = spec.volumes[index];
    QJsonObject object{{u"name"_s, volumeName(index)}};
    // With no type, the kubelet would create a mistyped folder, and the job would run on no data.
    if (volume.kind == Volume::HostPath)
        object["hostPath"_L1] = QJsonObject{{u"path"_s, volume.source}, {u"type"_s, u"Directory"_s}};
    else if (volume.kind == Volume::Nfs)
        object["nfs"_L1] = QJsonObject{{u"server"_s, volume.server}, {u"path"_s, volume.source}};
    else
        object["persistentVolumeClaim"_L1] = QJsonObject{{u"claimName"_s, spec.claimName(index)}};
    return object;
}

// The kubelet hangs on a pod that lists one claim as two volumes.
qsizetype firstWithSameClaim(const JobSpec &spec, qsizetype index)
{
    for (qsizetype earlier = 0; earlier < index; ++earlier) {
        if (spec.volumes[earlier].isClaim() && spec.volumes[index].isClaim()
            && spec.claimName(earlier) == spec.claimName(index))
            return earlier;
    }
    return index;
}

QJsonArray volumesOf(const JobSpec &spec)
{
    QJsonArray volumes;
    for (qsizetype index = 0; index < spec.volumes.size(); ++index) {
        if (firstWithSameClaim(spec, index) == index)
            volumes.append(volumeOf(spec, index));
    }
    if (spec.hasSharedMemory) {
        const QJsonObject memory = compact({{u"medium"_s, u"Memory"_s}, {u"sizeLimit"_s, spec.sharedMemorySize}});
        volumes.append(QJsonObject{{u"name"_s, sharedMemoryVolume}, {u"emptyDir"_s, memory}});
    }
    return volumes;
}

QJsonArray mountsOf(const JobSpec &spec)
{
    QJsonArray mounts;
    for (qsizetype index = 0; index < spec.volumes.size(); ++index) {
        mounts.append(compact({{u"name"_s, volumeName(firstWithSameClaim(spec, index))},
                               {u"mountPath"_s, QDir::cleanPath(spec.volumes[index].mountPath)},
                               {u"readOnly"_s, onlyIf(spec.volumes[index].readOnly)}}));
    }
    if (spec.hasSharedMemory)
        mounts.append(QJsonObject{{u"name"_s, sharedMemoryVolume}, {u"mountPath"_s, u"/dev/shm"_s}});
    return mounts;
}

QJsonArray environmentOf(const JobSpec &spec)
{
    QJsonArray variables;
    // These come first, because $(NAME) in a value sees only earlier variables.
    if (spec.hasBoard)
        variables.append(QJsonObject{{u"name"_s, u"TENSORBOARD_LOG_DIR"_s}, {u"value"_s, effectiveLogDir(spec)}});
    for (const auto &[name, secret, key] : spec.secretEnvironment) {
        const QJsonObject source{{u"secretKeyRef"_s, QJsonObject{{u"name"_s, secret}, {u"key"_s, key}}}};
        variables.append(QJsonObject{{u"name"_s, name}, {u"valueFrom"_s, source}});
    }
    for (const auto &[name, value] : spec.environment)
        variables.append(QJsonObject{{u"name"_s, name}, {u"value"_s, escapedForContainer(value)}});
    return variables;
}

QJsonObject resourcesOf(const JobSpec &spec)
{
    return compact({
        {u"requests"_s, compact({{u"cpu"_s, spec.cpu}, {u"memory"_s, spec.memory}})},
        {u"limits"_s, compact({{u"cpu"_s, spec.cpuLimit},
                               {u"memory"_s, spec.memoryLimit},
                               {u"nvidia.com/gpu"_s, onlyIf(spec.gpuCount() > 0, QString::number(spec.gpuCount()))}})},
    });
}

QJsonObject containerOf(const JobSpec &spec, const ClusterFacts &facts)
{
    QJsonArray words;
    for (const QString &word : spec.isBoardItself() ? BoardCommand{effectiveLogDir(spec)}.words() : spec.words)
        words.append(escapedForContainer(word));
    const QJsonObject restricted{{u"allowPrivilegeEscalation"_s, false},
                                 {u"capabilities"_s, QJsonObject{{u"drop"_s, QJsonArray{u"ALL"_s}}}}};
    return compact({
        {u"name"_s, u"main"_s},
        {u"image"_s, spec.isBoardItself() ? boardImageOf(spec, facts) : spec.image},
        {u"imagePullPolicy"_s, spec.pullPolicy},
        {spec.replacesEntrypoint || spec.isBoardItself() ? u"command"_s : u"args"_s, words},
        {u"workingDir"_s, spec.workingDir},
        {u"env"_s, environmentOf(spec)},
        {u"resources"_s, resourcesOf(spec)},
        {u"volumeMounts"_s, mountsOf(spec)},
        {u"securityContext"_s, onlyIf(facts.demandsRestrictedPods, restricted)},
    });
}

QJsonObject podSpecOf(const JobSpec &spec, const ClusterFacts &facts, const QJsonObject &sidecar)
{
    const bool isRestricted = facts.demandsRestrictedPods;
    const QJsonObject security = compact({
        {u"runAsUser"_s, spec.user.isEmpty() ? onlyIf(isRestricted, fallbackUser) : number(spec.user)},
        {u"runAsGroup"_s, number(spec.group)},
        {u"fsGroup"_s, number(spec.fsGroup)},
        {u"runAsNonRoot"_s, onlyIf(isRestricted)},
        {u"seccompProfile"_s, onlyIf(isRestricted, QJsonObject{{u"type"_s, u"RuntimeDefault"_s}})},
    });
    return compact({
        {u"restartPolicy"_s, u"Never"_s},
        {u"containers"_s, QJsonArray{containerOf(spec, facts)}},
        {u"initContainers"_s, onlyIf(!sidecar.isEmpty(), QJsonArray{sidecar})},
        {u"volumes"_s, volumesOf(spec)},
        {u"imagePullSecrets"_s,
         onlyIf(!spec.pullSecret.isEmpty(), QJsonArray{QJsonObject{{u"name"_s, spec.pullSecret}}})},
        {u"securityContext"_s, security},
    });
}

// An eviction is not the job's fault. Nor, for an interactive job, is being stopped by a signal.
QJsonObject failurePolicyOf(const JobSpec &spec)
{
    const QJsonObject disruption{{u"type"_s, u"DisruptionTarget"_s}, {u"status"_s, u"True"_s}};
    QJsonArray rules{QJsonObject{{u"action"_s, u"Ignore"_s}, {u"onPodConditions"_s, QJsonArray{disruption}}}};
    if (spec.type == JobType::Interactive) {
        const QJsonObject signalled{
            {u"containerName"_s, u"main"_s}, {u"operator"_s, u"In"_s}, {u"values"_s, QJsonArray{137, 143}}};
        rules.append(QJsonObject{{u"action"_s, u"Ignore"_s}, {u"onExitCodes"_s, signalled}});
    }
    return {{u"rules"_s, rules}};
}

bool isServer(const JobSpec &spec)
{
    return spec.isBoardItself() || (spec.type == JobType::Interactive && BoardCommand::recognise(spec.words));
}

} // namespace

QJsonObject jobManifest(const JobSpec &spec, const ClusterFacts &facts, const QJsonObject &sidecar)
{
    const QJsonObject labels{{u"app.kubernetes.io/name"_s, spec.name},
                             {u"app.kubernetes.io/managed-by"_s, u"gpuperch"_s},
                             {label::type, nameOf(spec.type)}};
    const QJsonObject annotations = compact({
        {annotation::format, annotation::currentFormat},
        {annotation::owner, facts.user},
        {annotation::logDir, onlyIf(spec.hasBoard, effectiveLogDir(spec))},
        {annotation::boardImage, onlyIf(spec.hasBoard, boardImageOf(spec, facts))},
    });
    const std::optional<std::chrono::seconds> timeLimit = parseDuration(spec.timeLimit);
    const QJsonObject jobSpec = compact({
        {u"backoffLimit"_s, spec.retries.isEmpty() && isServer(spec) ? serverRetries : spec.retries.toInt()},
        // TensorBoard exits with 0 when its pod is stopped. That would end an ordinary Job; here the next pod follows.
        {u"completions"_s, onlyIf(isServer(spec), serverCompletions)},
        {u"activeDeadlineSeconds"_s, timeLimit ? QJsonValue(qint64{timeLimit->count()}) : QJsonValue()},
        {u"podFailurePolicy"_s, failurePolicyOf(spec)},
        {u"template"_s, QJsonObject{{u"metadata"_s, QJsonObject{{u"labels"_s, labels}}},
                                    {u"spec"_s, podSpecOf(spec, facts, sidecar)}}},
    });
    const QJsonObject metadata{{u"name"_s, spec.name},
                               {u"namespace"_s, spec.nameSpace},
                               {u"labels"_s, labels},
                               {u"annotations"_s, annotations}};
    return resource::jobs.object({{u"metadata"_s, metadata}, {u"spec"_s, jobSpec}});
}

// It has no owner, so that the data outlives the job.
QJsonObject claimManifest(const JobSpec &spec, qsizetype volumeIndex)
{
    const Volume &volume = spec.volumes[volumeIndex];
    const QJsonObject metadata{
        {u"name"_s, spec.claimName(volumeIndex)},
        {u"namespace"_s, spec.nameSpace},
        {u"labels"_s, QJsonObject{{u"app.kubernetes.io/managed-by"_s, u"gpuperch"_s}}},
        {u"annotations"_s, QJsonObject{{annotation::format, annotation::currentFormat}}},
    };
    const QJsonObject claim = compact({
        {u"accessModes"_s, QJsonArray{accessModeName(volume.access)}},
        {u"storageClassName"_s, volume.storageClass},
        {u"resources"_s, QJsonObject{{u"requests"_s, QJsonObject{{u"storage"_s, volume.size}}}}},
    });
    return resource::claims.object({{u"metadata"_s, metadata}, {u"spec"_s, claim}});
}

QString accessModeName(AccessMode mode)
{
    switch (mode) {
    case AccessMode::OneNode:
        return u"ReadWriteOnce"_s;
    case AccessMode::ManyNodes:
        return u"ReadWriteMany"_s;
    case AccessMode::ManyReaders:
        return u"ReadOnlyMany"_s;
    case AccessMode::OnePod:
        return u"ReadWriteOncePod"_s;
    }
    Q_UNREACHABLE();
}

} // namespace gpuperch::k8s
