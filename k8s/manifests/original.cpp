#include "k8s/manifests/original.h"

#include "base/duration.h"
#include "k8s/manifests/bucketlogs.h"
#include "k8s/manifests/facts.h"
#include "k8s/manifests/podvolumes.h"
#include "k8s/manifests/roles.h"
#include "k8s/manifests/runwiring.h"
#include "k8s/manifests/viewer.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/maincontainer.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podsets.h"
#include "models/domain/nodefit.h"
#include "models/rules/input/boardcommand.h"
#include "models/rules/input/defaultvariables.h"
#include "models/rules/input/logdir.h"

#include <QDir>
#include <QRegularExpression>

namespace gpuperch::k8s {

namespace {

// A custom resource keeps a quantity as it was written.
QString scalarAt(const Json &root, const char *path)
{
    const Json value = valueAt(root, path);
    return value.is_number() ? QString::number(asDouble(value), 'g', 16) : asText(value);
}

QString unescaped(QString text)
{
    return text.replace("$$"_L1, "$"_L1);
}

void readContainer(const Json &container, const QString &gpuResource, JobSpec &spec)
{
    spec.image = textAt(container, "image");
    spec.replacesEntrypoint = hasMember(container, "command");
    for (const char *list : {"command", "args"})
        std::ranges::transform(asTexts(valueAt(container, list)), std::back_inserter(spec.words), unescaped);
    spec.workingDir = textAt(container, "workingDir");
    spec.pullPolicy = textAt(container, "imagePullPolicy");
    for (const Json &variable : objectsAt(container, "env")) {
        if (const Json secret = objectAt(variable, "valueFrom.secretKeyRef"); !secret.empty())
            spec.secretEnvironment.append({textAt(variable, "name"), textAt(secret, "name"), textAt(secret, "key")});
        else if (!hasMember(variable, "valueFrom"))
            spec.environment.append({textAt(variable, "name"), unescaped(textAt(variable, "value"))});
    }
    for (const Json &port : objectsAt(container, "ports"))
        spec.ports.append({.container = scalarAt(port, "containerPort")});
    spec.serviceType = spec.ports.isEmpty() ? ServiceType::None : ServiceType::PortForward;

    const Json limits = objectAt(container, "resources.limits");
    const QStringList names = keysOf(limits);
    const auto accelerator = std::ranges::find_if(
        names, [&](const QString &name) { return isAcceleratorResource(name) || name == gpuResource; });
    if (accelerator != names.end() && !hasMember(limits, spec.gpuResourceName()))
        spec.extras.gpuResource = *accelerator;
    spec.gpus = scalarText(memberOf(limits, spec.gpuResourceName()));
    spec.cpu = scalarAt(container, "resources.requests.cpu");
    spec.cpuLimit = scalarAt(container, "resources.limits.cpu");
    spec.memory = scalarAt(container, "resources.requests.memory");
    spec.memoryLimit = scalarAt(container, "resources.limits.memory");
}

void readMount(const Json &mount, const Json &volume, JobSpec &spec)
{
    const QString path = QDir::cleanPath(textAt(mount, "mountPath"));
    const bool isReadOnly = asBool(valueAt(mount, "readOnly"));
    if (hasMember(volume, "persistentVolumeClaim")) {
        spec.volumes.append({Volume::Claim, textAt(volume, "persistentVolumeClaim.claimName"), path, isReadOnly});
    } else if (hasMember(volume, "hostPath")) {
        spec.volumes.append({Volume::HostPath, textAt(volume, "hostPath.path"), path, isReadOnly});
    } else if (hasMember(volume, "nfs")) {
        spec.volumes.append({Volume::Nfs, textAt(volume, "nfs.path"), path, isReadOnly, textAt(volume, "nfs.server")});
    } else if (textAt(volume, "csi.driver") == smbDriver) {
        spec.volumes.append({.kind = Volume::Smb,
                             .source = textAt(volume, "csi.volumeAttributes.source"),
                             .mountPath = path,
                             .readOnly = isReadOnly,
                             .secret = textAt(volume, "csi.volumeAttributes.secretName")});
    } else if (path == u"/dev/shm" && textAt(volume, "emptyDir.medium") == u"Memory") {
        spec.hasSharedMemory = true;
        spec.sharedMemorySize = scalarAt(volume, "emptyDir.sizeLimit");
    }
}

void readPodTemplate(const Json &pod, JobSpec &spec)
{
    const Json container = mainContainerIn(pod);
    readContainer(container, annotationOf(pod, annotation::gpuResource), spec);
    for (const Json &mount : objectsAt(container, "volumeMounts")) {
        for (const Json &volume : objectsAt(pod, "spec.volumes")) {
            if (valueAt(volume, "name") == valueAt(mount, "name"))
                readMount(mount, volume, spec);
        }
    }
    spec.pullSecret = textAt(objectsAt(pod, "spec.imagePullSecrets").value(0), "name");
    spec.user = scalarAt(pod, "spec.securityContext.runAsUser");
    spec.group = scalarAt(pod, "spec.securityContext.runAsGroup");
    spec.fsGroup = scalarAt(pod, "spec.securityContext.fsGroup");
}

/// Gives the logs directory if the job is told of it, and so can be told another.
QString readBoard(const Json &workload, JobSpec &spec)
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
    // Relative, it lies in the folder of each copy.
    if (const QString &runDir = spec.code.originalRunDir; isWithin(logDir, runDir)) {
        spec.logDir = logDir == runDir + "/logs"_L1 ? QString() : u'.' + logDir.mid(runDir.size());
        return {};
    }
    return isTold ? logDir : QString();
}

void readRoles(const QList<Json> &objects, JobSpec &spec)
{
    const Json &workload = objects.first();
    if (const char *path = workerCountPathOf(workload)) {
        spec.framework = kindIn(workload) == u"TFJob" ? Framework::TensorFlow : Framework::PyTorch;
        spec.setReplicas(u"worker"_s,
                         asInt(valueAt(workload, path), 1)
                             + (hasMember(objectAt(workload, "spec.pytorchReplicaSpecs"), "Master") ? 1 : 0));
    }
    if (labelOf(workload, label::group) != spec.name || kindIn(workload) != u"Job")
        return;
    for (const Json &object : objects) {
        if (const QString role = labelOf(object, label::role); !role.isEmpty())
            spec.setReplicas(role, asInt(valueAt(object, "spec.completions"), 1));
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

void readExposure(const Json &service, JobSpec &spec)
{
    const QString type = textAt(service, "spec.type");
    spec.serviceType = type == u"NodePort"       ? ServiceType::NodePort
                       : type == u"LoadBalancer" ? ServiceType::LoadBalancer
                                                 : ServiceType::Ingress;
    // A node's port is the original's for as long as that exists.
    for (const Json &served :
         spec.serviceType == ServiceType::NodePort ? QList<Json>() : objectsAt(service, "spec.ports")) {
        for (Port &port : spec.ports)
            port.outer = port.container == scalarAt(served, "targetPort") ? scalarAt(served, "port") : port.outer;
    }
}

} // namespace

Original::Original(const Origin &origin) : m_text(origin.text)
{
    for (const auto &item : asArray(parseJson(m_text.toUtf8())))
        m_objects.append(asObject(item));
    if (!servedKindOf(workload()).kind)
        m_objects.clear();
}

JobSpec Original::spec() const
{
    const Json job = workload();
    if (job.empty())
        return {};
    const bool isInteractive =
        labelOf(job, label::type) == u"interactive" || servedKindOf(job).kind->type == JobType::Interactive;
    JobSpec spec{.type = isInteractive ? JobType::Interactive : JobType::Training,
                 .name = nameIn(job),
                 .nameSpace = textAt(job, "metadata.namespace")};
    readPodTemplate(mainTemplateOf(job), spec);
    if (isMadeByGpuperch(job))
        spec.environment.removeIf(isDefaultVariable);
    if (const char *path = runPolicyPathOf(job)) {
        const Json policy = objectAt(job, path);
        spec.retries = scalarAt(policy, "backoffLimit");
        if (const qint64 seconds = asInteger(valueAt(policy, "activeDeadlineSeconds")); seconds > 0)
            spec.timeLimit = exactDurationText(std::chrono::seconds(seconds));
    }
    spec.reads = annotationOf(job, annotation::reads).split(u'\n', Qt::SkipEmptyParts);
    spec.writes = annotationOf(job, annotation::writes).split(u'\n', Qt::SkipEmptyParts);
    spec.code = codeOf(job);
    spec.extras.steps = annotationOf(job, annotation::steps);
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
    for (const Json &object : m_objects) {
        if (kindIn(object) == u"PersistentVolumeClaim")
            storage.ownClaims.append({.kind = Volume::NewClaim,
                                      .source = nameIn(object),
                                      .size = scalarAt(object, "spec.resources.requests.storage"),
                                      .storageClass = textAt(object, "spec.storageClassName"),
                                      .access = accessModeIn(asTexts(valueAt(object, "spec.accessModes")))});
    }
    const Json pod = mainTemplateOf(workload());
    const QRegularExpression namedAfterIt(uR"(\Apvc-%1-\d+\z)"_s.arg(QRegularExpression::escape(nameIn(workload()))));
    for (const Json &volume : objectsAt(pod, "spec.volumes")) {
        if (const QString claim = textAt(volume, "persistentVolumeClaim.claimName"); claim.contains(namedAfterIt))
            storage.ownClaims.append({.kind = Volume::NewClaim, .source = claim});
        // A bucket is mounted into an empty folder by another container.
        for (const Json &mount : objectsAt(mainContainerIn(pod), "volumeMounts")) {
            const bool isBucket = hasMember(volume, "emptyDir") && hasMember(mount, "mountPropagation");
            if (valueAt(mount, "name") == valueAt(volume, "name") && !asBool(valueAt(mount, "readOnly"))
                && (isBucket || outlivesPod(volume)))
                storage.otherMounts.append(textAt(mount, "mountPath"));
        }
    }
    return storage;
}

Json withRole(const QString &role, const QList<Json> &objects)
{
    const auto found =
        std::ranges::find(objects, role, [](const Json &object) { return labelOf(object, label::role); });
    return role.isEmpty() || found == objects.end() ? Json::object() : *found;
}

const char *runPolicyPathOf(const Json &workload)
{
    const WorkloadKind *kind = servedKindOf(workload).kind;
    if (kind->suspendPath && std::string_view(kind->suspendPath).starts_with("spec.runPolicy"))
        return "spec.runPolicy";
    return kind == &jobKind() || kind == &podKind() ? "spec" : nullptr;
}

const char *workerCountPathOf(const Json &workload)
{
    if (valueAt(workload, "spec.pytorchReplicaSpecs.Worker").is_object())
        return "spec.pytorchReplicaSpecs.Worker.replicas";
    return valueAt(workload, "spec.tfReplicaSpecs.Worker").is_object() ? "spec.tfReplicaSpecs.Worker.replicas"
                                                                       : nullptr;
}

Json mainContainerIn(const Json &pod)
{
    return objectsAt(pod, "spec.containers").value(mainContainerIndex(pod));
}

void setMainContainer(Json &pod, const Json &container)
{
    JsonArray containers = arrayAt(pod, "spec.containers");
    if (containers.empty())
        return;
    containers[mainContainerIndex(pod)] = container;
    setAt(pod, "spec.containers", containers);
}

qsizetype mainContainerIndex(const Json &pod)
{
    const QList<Json> containers = objectsAt(pod, "spec.containers");
    const std::string named = annotationOf(pod, QLatin1StringView(defaultContainerKey)).toStdString();
    const auto rank = [&named](const Json &each) {
        return rankAsMainContainer(textAt(each, "name").toStdString(), named);
    };
    return std::ranges::max_element(containers, {}, rank) - containers.begin();
}

} // namespace gpuperch::k8s
