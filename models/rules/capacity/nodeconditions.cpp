#include "models/rules/capacity/nodeconditions.h"

#include "models/rules/capacity/accounts.h"

#include <QRegularExpression>

namespace gpuperch {

namespace {

// A node that has just joined or restarted needs some minutes to load its driver, which is no cause for alarm.
constexpr qint64 nodeStartSeconds = 600;
constexpr auto gpuCountLabel = "nvidia.com/gpu.count"_L1;

NodeProblem readinessProblem(const NodeState &state, qint64 now)
{
    const auto found = std::ranges::find(state.conditions, u"Ready"_s, &NodeCondition::type);
    const NodeCondition ready = found == state.conditions.end() ? NodeCondition() : *found;
    NodeProblem problem{
        .kind = NodeProblem::NotReady, .isUnhealthy = true, .evidence = ready.message, .since = ready.since};
    if (ready.status == u"Unknown") {
        problem.title = Tr::tr("Not answering");
        problem.message = Tr::tr("The node has stopped answering. It may be off, or cut off from the network.");
    } else if (now - state.createdAt < nodeStartSeconds) {
        problem.isUnhealthy = false;
        problem.title = Tr::tr("Starting");
        problem.message = Tr::tr("The node has just joined the cluster, and is not ready yet.");
    } else {
        problem.title = Tr::tr("Not ready");
        problem.message = Tr::tr("The node says that it cannot run pods.");
    }
    return problem;
}

std::optional<NodeProblem> conditionProblem(const NodeCondition &condition)
{
    // The kubelet's conditions, and those of node-problem-detector's usual settings.
    // clang-format off
    static const QHash<QString, std::pair<QString, QString>> known{
        {u"MemoryPressure"_s, {Tr::tr("Short of memory"), Tr::tr("The node is short of memory, and may evict pods.")}},
        {u"DiskPressure"_s, {Tr::tr("Disk nearly full"), Tr::tr("The node's disk is nearly full, and it may evict pods.")}},
        {u"PIDPressure"_s, {Tr::tr("Too many processes"), Tr::tr("The node runs too many processes, and may evict pods.")}},
        {u"NetworkUnavailable"_s, {Tr::tr("No network"), Tr::tr("The node's network for pods is not set up.")}},
        {u"KernelDeadlock"_s, {Tr::tr("Kernel stuck"), Tr::tr("A task is stuck in the node's kernel. The node probably needs a restart.")}},
        {u"ReadonlyFilesystem"_s, {Tr::tr("Disk read-only"), Tr::tr("The node's disk has become read-only, as happens after a disk error.")}},
        {u"FrequentKubeletRestart"_s, {Tr::tr("Kubelet restarts"), Tr::tr("The kubelet, which runs the node's pods, keeps restarting.")}},
        {u"FrequentContainerdRestart"_s, {Tr::tr("Runtime restarts"), Tr::tr("The program that runs the node's containers keeps restarting.")}},
    };
    // clang-format on
    // Sites and clouds add their own. Only the name says whether True is good, as in EtcdIsVoter, or bad.
    static const QRegularExpression badIfTrue(
        u"Problem|Unhealthy|NotReady|Error|Fail|(?<!De)Fault|Pressure|Deadlock|Unavailable|Corrupt|Frequent|ReadOnly"_s,
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression badIfFalse(uR"((Ready|Healthy)\z)"_s);
    const QString &type = condition.type;
    const bool namesTrouble = type.contains(badIfTrue);
    const bool isBad = condition.status == u"True" ? namesTrouble
                                                   : condition.status == u"False" && !namesTrouble && type != u"Ready"
                                                         && type.contains(badIfFalse);
    const bool isPlanned = condition.status == u"True" && type.endsWith("Scheduled"_L1);
    if (!isBad && !isPlanned)
        return std::nullopt;
    const QString name = oneLine(type, 80);
    const QString sentence = isPlanned      ? Tr::tr("The cloud has planned work on the node (%1).")
                             : namesTrouble ? Tr::tr("A check of the node reports %1.")
                                            : Tr::tr("The node fails its check %1.");
    const auto [title, message] =
        known.value(type, {namesTrouble || isPlanned ? name : Tr::tr("Not %1").arg(name), sentence.arg(name)});
    return NodeProblem{NodeProblem::Condition, type, isBad, title, message, condition.message, condition.since};
}

/// Returns how many cards the node's label counts, and how many of them it offers. It returns nullopt where the label
/// and the resources count different things: with MIG slices beside whole cards, or without a device plugin.
std::optional<std::pair<qint64, qint64>> labelledAndOfferedCards(const Node &node)
{
    std::optional<qint64> offered;
    for (const auto [resource, amount] : node.capacity.asKeyValueRange()) {
        if (resource.startsWith("nvidia.com/mig-"_L1) && amount > 0)
            return std::nullopt;
        if (resource.startsWith("nvidia.com/"_L1) && isAcceleratorResource(resource))
            offered = offered.value_or(0) + node.allocatable.value(resource) / 1000;
    }
    if (!offered)
        return std::nullopt;
    const qint64 replicas = std::max(node.labels.value(u"nvidia.com/gpu.replicas"_s).toInt(), 1);
    return std::pair(qint64(node.labels.value(gpuCountLabel).toInt()), (*offered + replicas - 1) / replicas);
}

QList<NodeProblem> missingGpuProblems(const NodeState &state, qint64 now)
{
    const Node &node = state.node;
    const bool hasJustStarted = now - readySince(state) < nodeStartSeconds;
    QList<NodeProblem> problems;
    const auto add = [&](const QString &resource, qint64 expected, qint64 offered, const QString &cause) {
        const bool isLoading = offered == 0 && hasJustStarted;
        problems.append(
            {.kind = NodeProblem::MissingGpus,
             .subject = resource,
             .isUnhealthy = !isLoading,
             .title = Tr::tr("%1 of %2 missing").arg(expected - offered).arg(expected),
             .message = Tr::tr("The node offers %1 of its %2 %3. %4")
                            .arg(QString::number(offered), QString::number(expected), unitOn(node, resource).title(),
                                 isLoading ? Tr::tr("It has just started, and may be loading its driver.") : cause)});
    };
    const auto [labelled, offeredCards] = labelledAndOfferedCards(node).value_or(std::pair<qint64, qint64>());
    for (const auto [resource, amount] : node.capacity.asKeyValueRange()) {
        if (const qint64 offered = node.allocatable.value(resource);
            isAcceleratorResource(resource) && offered < amount)
            add(resource, std::max(amount / 1000, isGpuResource(resource) ? labelled : 0), offered / 1000,
                Tr::tr("The program that offers them to the cluster (the device plugin) has marked the rest as "
                       "unhealthy, or has stopped."));
    }
    if (problems.isEmpty() && offeredCards < labelled)
        add(u"nvidia.com/gpu"_s, labelled, offeredCards,
            Tr::tr("Its driver, or the program that offers GPUs to the cluster (the device plugin), does not find the "
                   "rest."));
    return problems;
}

} // namespace

QList<NodeProblem> problemsReportedBy(const NodeState &state, qint64 now)
{
    // What a node that is not ready says about its GPUs may be old.
    QList<NodeProblem> problems =
        state.node.isReady ? missingGpuProblems(state, now) : QList{readinessProblem(state, now)};
    for (const NodeCondition &condition : state.conditions) {
        if (std::optional<NodeProblem> problem = conditionProblem(condition)) {
            problem->isUnhealthy &= state.node.isReady || problems.first().isUnhealthy;
            problems.append(*problem);
        }
    }
    return problems;
}

bool isGpuNode(const Node &node)
{
    const auto isPresent = [&node](const QString &resource) {
        return isAcceleratorResource(resource) && node.capacity.value(resource) > 0;
    };
    return std::ranges::any_of(node.capacity.keys(), isPresent) || node.labels.value(gpuCountLabel).toInt() > 0
           || node.labels.value(u"nvidia.com/gpu.present"_s) == u"true" || !modelLabelOf(node).isEmpty();
}

qint64 readySince(const NodeState &state)
{
    const auto ready = std::ranges::find(state.conditions, u"Ready"_s, &NodeCondition::type);
    return state.node.isReady && ready != state.conditions.end() ? ready->since : 0;
}

} // namespace gpuperch
