#include "models/rules/capacity/nodehealth.h"

#include "base/duration.h"
#include "models/rules/capacity/accounts.h"
#include "models/rules/capacity/nodeconditions.h"
#include "models/rules/capacity/xid.h"

namespace gpuperch {

namespace {

// NVIDIA's data centre GPUs are rated up to about the first, and slow themselves down from about the second.
constexpr int warmCelsius = 85;
constexpr int hotCelsius = 90;

std::optional<NodeProblem> xidProblem(const GpuReading &gpu, qint64 now)
{
    const int code = gpu.lastXid.value_or(0);
    if (code == 0)
        return std::nullopt;
    const XidMeaning meaning = meaningOfXid(code);
    // The gauge keeps its value until the exporter restarts. A GPU that is still broken also shows as missing.
    const bool isOld = gpu.xidSince > 0 && now - gpu.xidSince > recentTroubleSeconds;
    if (isOld && meaning.cause != XidMeaning::Hardware)
        return std::nullopt;
    const bool isBroken = meaning.cause == XidMeaning::Hardware && !isOld;
    return NodeProblem{.kind = NodeProblem::Xid,
                       .subject = QString::number(gpu.index),
                       .isUnhealthy = isBroken,
                       .title =
                           (isBroken ? Tr::tr("GPU %1 is faulty (Xid %2)") : Tr::tr("GPU %1 had an error (Xid %2)"))
                               .arg(gpu.index)
                               .arg(code),
                       .message = Tr::tr("GPU %1 reported Xid %2. %3").arg(gpu.index).arg(code).arg(meaning.text),
                       .since = gpu.xidSince,
                       .mayBeOlder = !gpu.isXidDated};
}

std::optional<NodeProblem> remapProblem(const GpuReading &gpu)
{
    if (!gpu.hasRemapFailure.value_or(false))
        return std::nullopt;
    return NodeProblem{
        NodeProblem::RowRemapFailure, QString::number(gpu.index), true, Tr::tr("Bad memory on GPU %1").arg(gpu.index),
        Tr::tr("GPU %1 could not replace a bad row of its memory with a spare one. It probably has to be replaced.")
            .arg(gpu.index)};
}

std::optional<NodeProblem> heatProblem(const GpuReading &gpu)
{
    const int celsius = qRound(gpu.temperature.value_or(0));
    if (celsius < warmCelsius)
        return std::nullopt;
    const bool isHot = celsius >= hotCelsius;
    const QString sentence = isHot ? Tr::tr("GPU %1 is at %2 °C, at which most GPUs slow down. Check the cooling.")
                                   : Tr::tr("GPU %1 is at %2 °C, which is close to where most GPUs slow down.");
    return NodeProblem{NodeProblem::Heat, QString::number(gpu.index), isHot,
                       Tr::tr("GPU %1 at %2 °C").arg(gpu.index).arg(celsius), sentence.arg(gpu.index).arg(celsius)};
}

void addReadings(NodeHealth &health, const QList<const GpuReading *> &readings, qint64 now)
{
    for (const GpuReading *gpu : readings) {
        if (gpu->temperature)
            health.hottest = std::max(health.hottest.value_or(0), qRound(*gpu->temperature));
        for (const std::optional<NodeProblem> &problem :
             {xidProblem(*gpu, now), remapProblem(*gpu), heatProblem(*gpu)}) {
            // A card is read once for each of its slices and pods.
            const auto isSame = [&problem](const NodeProblem &other) {
                return other.kind == problem->kind && other.subject == problem->subject;
            };
            if (problem && std::ranges::none_of(std::as_const(health.problems), isSame))
                health.problems.append(*problem);
        }
    }
}

QHash<QString, QList<NodeFailure>> recentFailuresByNode(const QHash<QString, JobPtr> &jobs, qint64 now)
{
    QHash<QString, QList<NodeFailure>> byNode;
    for (const JobPtr &job : jobs) {
        for (const Replica &replica : job->replicas) {
            const qint64 at = replica.endedAt > 0 ? replica.endedAt : std::max(replica.startedAt, job->finishedAt);
            // A pod that was evicted or ran out of time says nothing about its node.
            const Reason reason = replica.progress.reason;
            if (replica.progress.state != JobState::Failed || replica.node.isEmpty() || reason == Reason::Evicted
                || reason == Reason::DeadlineExceeded || now - at > recentTroubleSeconds)
                continue;
            const NodeFailure failure{job, at, replica.progress.message, reason == Reason::NodeFault};
            QList<NodeFailure> &failures = byNode[replica.node];
            if (failures.isEmpty() || failures.last().job != job)
                failures.append(failure);
            else if (std::pair(failures.last().blamesNode, failures.last().at) < std::pair(failure.blamesNode, at))
                failures.last() = failure;
        }
    }
    for (QList<NodeFailure> &failures : byNode) {
        std::ranges::sort(failures, [](const NodeFailure &left, const NodeFailure &right) {
            return std::tie(right.at, left.job->id) < std::tie(left.at, right.job->id);
        });
    }
    return byNode;
}

// Programs fail on sound nodes all day, so it takes two that blame the node, since it last started, to condemn it.
NodeProblem failuresProblem(const QList<NodeFailure> &failures, qint64 startedAt)
{
    const auto blaming = std::ranges::count_if(
        failures, [startedAt](const NodeFailure &failure) { return failure.blamesNode && failure.at >= startedAt; });
    const bool isOne = failures.size() == 1;
    QString message = isOne ? Tr::tr("1 job failed here in the last day.")
                            : Tr::tr("%1 jobs failed here in the last day.").arg(failures.size());
    if (blaming > 0)
        message += u' '
                   + (isOne ? Tr::tr("Its error suggests that the node is at fault.")
                            : Tr::tr("For %1 of them, the error suggests that the node is at fault.").arg(blaming));
    return {.kind = NodeProblem::FailedJobs,
            .isUnhealthy = blaming >= 2,
            .title = isOne ? Tr::tr("1 job failed") : Tr::tr("%1 jobs failed").arg(failures.size()),
            .message = message,
            .since = failures.first().at};
}

} // namespace

QString NodeProblem::kindName() const
{
    return QStringList{u"NotReady"_s,        u"Condition"_s, u"MissingGPUs"_s, u"Xid"_s,
                       u"RowRemapFailure"_s, u"Heat"_s,      u"FailedJobs"_s}
        .at(kind);
}

QString NodeProblem::ageText(qint64 now) const
{
    if (since == 0)
        return kind == Xid ? Tr::tr("age unknown") : QString();
    const QString age = durationText(std::chrono::seconds(std::max<qint64>(now - since, 0)));
    if (mayBeOlder)
        return now - since < 60 ? Tr::tr("age unknown") : Tr::tr("age unknown, but at least %1").arg(age);
    return (kind == Xid || kind == FailedJobs ? Tr::tr("%1 ago") : Tr::tr("for %1")).arg(age);
}

QList<NodeHealth> healthOfNodes(const NodeEvidence &evidence)
{
    QHash<QString, QList<const GpuReading *>> readings;
    for (const GpuReading &gpu : evidence.readings)
        readings[gpu.node].append(&gpu);
    const QHash<QString, QList<NodeFailure>> failures = recentFailuresByNode(evidence.jobs, evidence.now);

    QList<NodeHealth> all;
    for (const NodeState &state : evidence.nodes) {
        const QString &name = state.node.name;
        if (!isGpuNode(state.node) && !readings.contains(name) && !evidence.otherGpuNodes.contains(name))
            continue;
        NodeHealth health{state.node, modelOf(state.node), problemsReportedBy(state, evidence.now),
                          failures.value(name)};
        addReadings(health, readings.value(name), evidence.now);
        if (!health.failures.isEmpty())
            health.problems.append(failuresProblem(health.failures, readySince(state)));
        std::ranges::stable_partition(health.problems, &NodeProblem::isUnhealthy);
        all.append(health);
    }
    // An unhealthy node that still takes jobs is the most urgent.
    std::ranges::stable_sort(all, {}, [](const NodeHealth &health) {
        return std::tuple(!health.isUnhealthy(), health.problems.isEmpty(),
                          health.node.isCordoned == health.isUnhealthy());
    });
    return all;
}

} // namespace gpuperch
