#include "models/rules/capacity/drainplan.h"

#include "models/rules/capacity/packing.h"

namespace gpuperch {

namespace {

std::pair<QString, QString> wordsForFate(const NodePod &pod, std::optional<bool> findsRoom)
{
    if (pod.isLeaving)
        return {Tr::tr("Stopping"), Tr::tr("It is already stopping.")};
    if (pod.fate == NodePod::Lost)
        return {Tr::tr("Lost"), Tr::tr("Nothing will start this pod again, so it is gone for good.")};
    if (pod.fate == NodePod::Fails)
        return {Tr::tr("Fails"), Tr::tr("Its job allows no further attempt, and fails.")};
    if (pod.fate == NodePod::MayFail)
        return {Tr::tr("May fail"), Tr::tr("Its job may fail without this pod.")};
    if (findsRoom.value_or(true))
        return {Tr::tr("Restarts"), Tr::tr("It starts again elsewhere, from its last checkpoint if it has one.")};
    return {Tr::tr("Waits"), Tr::tr("No other node can take it now. It starts again once one can.")};
}

} // namespace

QSet<QString> DrainPlan::losses() const
{
    QSet<QString> uids;
    for (const DrainEffect &effect : effects) {
        if (effect.pod.needsConsent())
            uids.insert(effect.pod.uid);
    }
    return uids;
}

DrainPlan planDrain(const QString &node, const QList<NodePod> &pods, const FleetView &fleet,
                    const QHash<QString, JobPtr> &jobs)
{
    QHash<std::pair<QString, QString>, JobPtr> jobsByPod;
    for (const JobPtr &job : jobs) {
        for (const Replica &replica : job->replicas) {
            if (replica.node == node)
                jobsByPod.insert({job->nameSpace, replica.name}, job);
        }
    }
    DrainPlan plan{node};
    Packing packing(fleet, node);
    for (const NodePod &pod : pods) {
        if (pod.fate == NodePod::Stays) {
            ++plan.stayingCount;
            continue;
        }
        const bool returns = pod.fate == NodePod::Restarts && !pod.isLeaving;
        auto [title, message] = wordsForFate(pod, returns ? packing.place({{pod.needs, 1}}) : std::nullopt);
        if (returns && pod.needsConsent())
            title = Tr::tr("Loses files");
        if (!pod.isLeaving && pod.isInteractive)
            message.prepend(Tr::tr("Its user loses what is not saved on a lasting volume.") + u' ');
        else if (!pod.isLeaving && !pod.scratchFolders.isEmpty())
            message.prepend(Tr::tr("Its files in %1 are lost.").arg(oneLine(pod.scratchFolders.join(u", "), 200))
                            + u' ');
        const JobPtr job = jobsByPod.value({pod.nameSpace, pod.name});
        plan.effects.append(
            {pod, pod.nameSpace + u'/' + (job ? job->name : pod.name), job ? job->owner : QString(), title, message});
    }
    std::ranges::stable_sort(plan.effects, {}, [](const DrainEffect &effect) {
        return std::tuple(!effect.pod.needsConsent(), effect.pod.gpus == 0, effect.job);
    });
    return plan;
}

} // namespace gpuperch
