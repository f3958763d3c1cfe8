#include "k8s/copies/original.h"

#include "k8s/api/objects.h"
#include "k8s/kinds/discovery.h"
#include "k8s/kinds/podsets.h"
#include "k8s/labels.h"
#include "k8s/submit/bucketlogs.h"
#include "k8s/submit/facts.h"
#include "k8s/submit/roles.h"
#include "k8s/submit/viewer.h"
#include "models/boards/boardcommand.h"
#include "models/capacity/nodefit.h"
#include "models/duration.h"

#include <QDir>
#include <QRegularExpression>

namespace gpuperch::k8s {

namespace {

// A custom resource keeps a quantity as it was written.
QString scalarAt(const QJsonValue &root, const char *path)
{
    const QJsonValue value = valueAt(root, path);
    return value.isDouble() ? QString::number(value.toDouble(), 'g', 16) : value.toString();
}

QString unescaped(QString text)
{
    return text.replace("$$"_L1, "$"_L1);
}

void readContainer(const QJsonObject &container, JobSpec &spec)
{
    spec.image = textAt(container, "image");
    spec.replacesEntrypoint = container.contains("command"_L1);
    for (const char *list : {"command", "args"})
        std::ranges::transform(valueAt(container, list).toVariant().toStringList(), std::back_inserter(spec.words),
                               unescaped);
    spec.workingDir = textAt(container, "workingDir");
    spec.pullPolicy = textAt(container, "imagePullPolicy");
    for (const QJsonObject &variable : objectsAt(container, "env")) {
        if (const QJsonObject secret = objectAt(variable, "valueFrom.secretKeyRef"); !secret.isEmpty())
            spec.secretEnvironment.append({textAt(variable, "name"), textAt(secret, "name"), textAt(secret, "key")});
        else if (!variable.contains("valueFrom"_L1))
            spec.environment.append({textAt(variable, "name"), unescaped(textAt(variable, "value"))});
    }
    for (const QJsonObject &port : objectsAt(container, "ports"))
        spec.ports.append({.container = scalarAt(port, "containerPort")});
    spec.serviceType = spec.ports.isEmpty() ? ServiceType::None : ServiceType::PortForward;

    const QJsonObject limits = objectAt(container, "resources.limits");
    const QStringList names = limits.keys();
    const auto accelerator =
        std::ranges::find_if(names, [](const QString &name) { return isAcceleratorResource(name); });
    if (accelerator != names.end() && !limits.contains(spec.gpuResourceName()))
        spec.extras.gpuResource = *accelerator;
    spec.gpus = limits[spec.gpuResourceName()].toVariant().toString();
    spec.cpu = scalarAt(container, "resources.requests.cpu");
    spec.cpuLimit = scalarAt(container, "resources.limits.cpu");
    spec.memory = scalarAt(container, "resources.requests.memory");
    spec.memoryLimit = scalarAt(container, "resources.limits.memory");
}

void readMount(const QJsonObject &mount, const QJsonObject &volume, JobSpec &spec)
{
    const QString path = QDir::cleanPath(textAt(mount, "mountPath"));
    const bool isReadOnly = mount["readOnly"_L1].toBool();
    if (volume.contains("persistentVolumeClaim"_L1)) {
        spec.volumes.append({Volume::Claim, textAt(volume, "persistentVolumeClaim.claimName"), path, isReadOnly});
    } else if (volume.contains("hostPath"_L1)) {
        spec.volumes.append({Volume::HostPath, textAt(volume, "hostPath.path"), path, isReadOnly});
    } else if (volume.contains("nfs"_L1)) {
        spec.volumes.append({Volume::Nfs, textAt(volume, "nfs.path"), path, isReadOnly, textAt(volume, "nfs.server")});
    } else if (path == u"/dev/shm" && textAt(volume, "emptyDir.medium") == u"Memory") {
        spec.hasSharedMemory = true;
        spec.sharedMemorySize = scalarAt(volume, "emptyDir.sizeLimit");
    }
}

void readPodTemplate(const QJsonObject &pod, JobSpec &spec)
{
    const QJsonObject container = mainContainerIn(pod);
    readContainer(container, spec);
    for (const QJsonObject &mount : objectsAt(container, "volumeMounts")) {
        for (const QJsonObject &volume : objectsAt(pod, "spec.volumes")) {
            if (volume["name"_L1] == mount["name"_L1])
                readMount(mount, volume, spec);
        }
    }
    spec.pullSecret = textAt(objectsAt(pod, "spec.imagePullSecrets").value(0), "name");
    spec.user = scalarAt(pod, "spec.securityContext.runAsUser");
    spec.group = scalarAt(pod, "spec.securityContext.runAsGroup");
    spec.fsGroup = scalarAt(pod, "spec.securityContext.fsGroup");
}

/// Gives the logs directory if the job is told of it, and so can be told another.
QString readBoard(const QJsonObject &workload, JobSpec &spec)
{
    const QString logDir = annotationOf(workload, annotation::logDir);
    if (logDir.isEmpty() || BoardCommand::recognise(spec.words))
        return {};
    spec.hasBoard = true;
    spec.logDir = logDir;
    spec.boardImage = annotationOf(workload, annotation::boardImage);
    spec.bucket = bucketAccessOf(workload);
    const auto mentions = [&logDir](const QString &text) { return text.contains(logDir); };
    const bool isTold =
        std::ranges::any_of(spec.words, mentions) || std::ranges::any_of(spec.environment, mentions, &Variable::value);
    spec.environment.removeIf([](const Variable &each) { return each.name == u"TENSORBOARD_LOG_DIR"; });
    return isTold ? logDir : QString();
}

void readRoles(const QList<QJsonObject> &objects, JobSpec &spec)
{
    const QJsonObject &workload = objects.first();
    if (const char *path = workerCountPathOf(workload)) {
        spec.framework = kindIn(workload) == u"TFJob" ? Framework::TensorFlow : Framework::PyTorch;
        spec.setReplicas(u"worker"_s,
                         valueAt(workload, path).toInt(1)
                             + (objectAt(workload, "spec.pytorchReplicaSpecs").contains("Master"_L1) ? 1 : 0));
    }
    if (labelOf(workload, label::group) != spec.name || kindIn(workload) != u"Job")
        return;
    for (const QJsonObject &object : objects) {
        if (const QString role = labelOf(object, label::role); !role.isEmpty())
            spec.setReplicas(role, valueAt(object, "spec.completions").toInt(1));
    }
    // Parameter servers are removed when the job ends, but the workers still name them.
    if (const auto config = std::ranges::find(spec.environment, u"TF_CONFIG"_s, &Variable::name);
        config != spec.environment.end()) {
        spec.framework = Framework::TensorFlow;
        spec.setReplicas(u"ps"_s, static_cast<int>(config->value.count(spec.name + "-ps-"_L1)));
    }
    if (!spec.roles.isEmpty())
        removeRoleWiring(spec);
}

void readExposure(const QJsonObject &service, JobSpec &spec)
{
    const QString type = textAt(service, "spec.type");
    spec.serviceType = type == u"NodePort"       ? ServiceType::NodePort
                       : type == u"LoadBalancer" ? ServiceType::LoadBalancer
                                                 : ServiceType::Ingress;
    // A node's port is the original's for as long as that exists.
    for (const QJsonObject &served :
         spec.serviceType == ServiceType::NodePort ? QList<QJsonObject>() : objectsAt(service, "spec.ports")) {
        for (Port &port : spec.ports)
            port.outer = port.container == scalarAt(served, "targetPort") ? scalarAt(served, "port") : port.outer;
    }
}

} // namespace

Original::Original(const Origin &origin) : m_text(origin.text)
{
    for (const auto &item : QJsonDocument::fromJson(m_text.toUtf8()).array())
        m_objects.append(item.toObject());
    if (!servedKindOf(workload()).kind)
        m_objects.clear();
}

JobSpec Original::spec() const
{
    const QJsonObject job = workload();
    if (job.isEmpty())
        return {};
    const bool isInteractive =
        labelOf(job, label::type) == u"interactive" || servedKindOf(job).kind->type == JobType::Interactive;
    JobSpec spec{.type = isInteractive ? JobType::Interactive : JobType::Training,
                 .name = nameIn(job),
                 .nameSpace = textAt(job, "metadata.namespace")};
    readPodTemplate(mainTemplateOf(job), spec);
    if (const char *path = runPolicyPathOf(job)) {
        const QJsonObject policy = objectAt(job, path);
        spec.retries = scalarAt(policy, "backoffLimit");
        if (const qint64 seconds = policy["activeDeadlineSeconds"_L1].toInteger(); seconds > 0)
            spec.timeLimit = exactDurationText(std::chrono::seconds(seconds));
    }
    spec.reads = annotationOf(job, annotation::reads).split(u'\n', Qt::SkipEmptyParts);
    spec.writes = annotationOf(job, annotation::writes).split(u'\n', Qt::SkipEmptyParts);
    const QString movableLogDir = readBoard(job, spec);
    readRoles(m_objects, spec);
    if (const auto service = std::ranges::find(m_objects, u"Service"_s, kindIn); service != m_objects.end())
        readExposure(*service, spec);
    spec.origin = Origin{m_text, spec.name, movableLogDir};
    return spec;
}

Storage Original::storage() const
{
    Storage storage;
    for (const QJsonObject &object : m_objects) {
        if (kindIn(object) == u"PersistentVolumeClaim")
            storage.ownClaims.append(
                {.kind = Volume::NewClaim,
                 .source = nameIn(object),
                 .size = scalarAt(object, "spec.resources.requests.storage"),
                 .storageClass = textAt(object, "spec.storageClassName"),
                 .access = accessModeIn(valueAt(object, "spec.accessModes").toVariant().toStringList())});
    }
    const QJsonObject pod = mainTemplateOf(workload());
    const QRegularExpression namedAfterIt(uR"(\Apvc-%1-\d+\z)"_s.arg(QRegularExpression::escape(nameIn(workload()))));
    for (const QJsonObject &volume : objectsAt(pod, "spec.volumes")) {
        if (const QString claim = textAt(volume, "persistentVolumeClaim.claimName"); claim.contains(namedAfterIt))
            storage.ownClaims.append({.kind = Volume::NewClaim, .source = claim});
        // A bucket is mounted into an empty folder by another container.
        for (const QJsonObject &mount : objectsAt(mainContainerIn(pod), "volumeMounts")) {
            const bool isBucket = volume.contains("emptyDir"_L1) && mount.contains("mountPropagation"_L1);
            if (mount["name"_L1] == volume["name"_L1] && !mount["readOnly"_L1].toBool()
                && (isBucket || outlivesPod(volume)))
                storage.otherMounts.append(textAt(mount, "mountPath"));
        }
    }
    return storage;
}

QJsonObject withRole(const QString &role, const QList<QJsonObject> &objects)
{
    const auto found =
        std::ranges::find(objects, role, [](const QJsonObject &object) { return labelOf(object, label::role); });
    return role.isEmpty() || found == objects.end() ? QJsonObject() : *found;
}

const char *runPolicyPathOf(const QJsonObject &workload)
{
    const WorkloadKind *kind = servedKindOf(workload).kind;
    if (kind->suspendPath && std::string_view(kind->suspendPath).starts_with("spec.runPolicy"))
        return "spec.runPolicy";
    return kind == &jobKind() || kind == &podKind() ? "spec" : nullptr;
}

const char *workerCountPathOf(const QJsonObject &workload)
{
    if (valueAt(workload, "spec.pytorchReplicaSpecs.Worker").isObject())
        return "spec.pytorchReplicaSpecs.Worker.replicas";
    return valueAt(workload, "spec.tfReplicaSpecs.Worker").isObject() ? "spec.tfReplicaSpecs.Worker.replicas" : nullptr;
}

QJsonObject mainContainerIn(const QJsonObject &pod)
{
    return objectsAt(pod, "spec.containers").value(mainContainerIndex(pod));
}

void setMainContainer(QJsonObject &pod, const QJsonObject &container)
{
    QJsonArray containers = valueAt(pod, "spec.containers").toArray();
    if (containers.isEmpty())
        return;
    containers[mainContainerIndex(pod)] = container;
    setAt(pod, "spec.containers", containers);
}

qsizetype mainContainerIndex(const QJsonObject &pod)
{
    const QList<QJsonObject> containers = objectsAt(pod, "spec.containers");
    const auto named =
        std::ranges::find(containers, u"main"_s, [](const QJsonObject &each) { return textAt(each, "name"); });
    return named == containers.end() ? 0 : named - containers.begin();
}

} // namespace gpuperch::k8s
