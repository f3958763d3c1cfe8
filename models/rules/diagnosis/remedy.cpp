#include "models/rules/diagnosis/remedy.h"

#include "base/duration.h"
#include "base/quantity.h"
#include "base/text.h"

namespace gpuperch {

namespace {

QString doubledSize(const QString &size, const QString &otherwise)
{
    const std::optional<Quantity> bytes = Quantity::parse(size);
    if (!bytes)
        return otherwise;
    const qint64 mebibytes = (bytes->thousandths / 500 + (1 << 20) - 1) >> 20;
    return mebibytes % 1024 == 0 ? QString::number(mebibytes / 1024) + "Gi"_L1 : QString::number(mebibytes) + "Mi"_L1;
}

} // namespace

QString labelOf(const Remedy &remedy)
{
    switch (remedy.action) {
    case Remedy::None:
        return {};
    case Remedy::UseGpus:
        return Tr::tr("Clone with %1").arg(gpuCountText(remedy.value.toInt()));
    case Remedy::Tolerate:
        return Tr::tr("Clone with this toleration");
    case Remedy::RaiseMemory:
        return Tr::tr("Clone with twice the memory");
    case Remedy::EnlargeSharedMemory:
        return Tr::tr("Clone with more shared memory");
    case Remedy::RaiseTimeLimit:
        return Tr::tr("Clone with twice the time");
    case Remedy::EditImage:
        return Tr::tr("Clone and mend the image");
    case Remedy::EditCommand:
        return Tr::tr("Clone and change the command");
    case Remedy::EditResources:
        return Tr::tr("Clone and change the resources");
    case Remedy::EditVolumes:
        return Tr::tr("Clone and change the volumes");
    case Remedy::EditSecrets:
        return Tr::tr("Clone and change the Secrets");
    case Remedy::CreateClaim:
        return Tr::tr("Create the claim %1…").arg(remedy.value);
    case Remedy::StopBoard:
        return Tr::tr("Stop the TensorBoard of %1").arg(remedy.value);
    case Remedy::ShowLogs:
        return Tr::tr("Show the log");
    case Remedy::RunAgain:
        return Tr::tr("Run it again…");
    case Remedy::RunElsewhere:
        return Tr::tr("Run it again on another node");
    }
    Q_UNREACHABLE();
}

Field fieldOf(const Remedy &remedy)
{
    static const QHash<Remedy::Action, Field> fields{{Remedy::UseGpus, Field::Gpus},
                                                     {Remedy::Tolerate, Field::Extras},
                                                     {Remedy::RaiseMemory, Field::MemoryLimit},
                                                     {Remedy::EnlargeSharedMemory, Field::SharedMemory},
                                                     {Remedy::RaiseTimeLimit, Field::TimeLimit},
                                                     {Remedy::EditImage, Field::Image},
                                                     {Remedy::EditCommand, Field::Command},
                                                     {Remedy::EditResources, Field::Gpus},
                                                     {Remedy::EditVolumes, Field::Volumes},
                                                     {Remedy::EditSecrets, Field::SecretEnvironment}};
    return fields.value(remedy.action, Field::None);
}

JobSpec remedied(JobSpec spec, const Remedy &remedy)
{
    if (remedy.action == Remedy::UseGpus) {
        spec.gpus = remedy.value;
    } else if (remedy.action == Remedy::Tolerate) {
        spec.extras.tolerations.append(remedy.value);
    } else if (remedy.action == Remedy::RaiseMemory) {
        spec.memory = doubledSize(spec.memory, {});
        spec.memoryLimit = doubledSize(remedy.value, spec.memoryLimit);
    } else if (remedy.action == Remedy::EnlargeSharedMemory) {
        spec.sharedMemorySize = doubledSize(spec.sharedMemorySize, u"8Gi"_s);
        spec.hasSharedMemory = true;
    } else if (const auto limit = parseDuration(spec.timeLimit); limit && remedy.action == Remedy::RaiseTimeLimit) {
        spec.timeLimit = exactDurationText(2 * *limit);
    }
    return spec;
}

QStringList nodesWhereItFailed(const Job &job)
{
    if (job.progress.state != JobState::Failed)
        return {};
    if (job.progress.remedy.action == Remedy::RunElsewhere)
        return {job.progress.remedy.value};
    QStringList nodes;
    for (const Replica &replica : job.replicas) {
        if (replica.progress.state == JobState::Failed && !replica.node.isEmpty() && !nodes.contains(replica.node))
            nodes.append(replica.node);
    }
    return nodes;
}

} // namespace gpuperch
