#include "k8s/rows/cluerules.h"

#include "base/text.h"
#include "k8s/objects/messagerules.h"
#include "k8s/objects/statusrules.h"
#include "models/domain/fleetview.h"
#include "models/rules/diagnosis/placementrules.h"
#include "models/rules/diagnosis/rules.h"

#include <QRegularExpression>

namespace gpuperch::k8s {

namespace {

// Of several, always the same one.
const PodLoad *firstLoad(const FleetView &fleet, const QString &nameSpace,
                         const std::function<bool(const PodLoad &)> &wanted)
{
    const PodLoad *first = nullptr;
    for (const PodLoad &load : fleet.loads) {
        if (load.nameSpace == nameSpace && wanted(load) && (!first || load.name < first->name))
            first = &load;
    }
    return first;
}

std::optional<Progress> byWarnings(const PodRecord &pod, const DiagnosisSources &clues)
{
    if (pod.progress.state != JobState::Starting || pod.progress.reason != Reason::None)
        return std::nullopt;
    // Images are pulled only once the volumes are mounted.
    const Events events = clues.eventsAbout(pod.uid);
    qint64 mountedAt = 0;
    for (const EventRecord *event : events)
        mountedAt = event->isPull ? std::max(mountedAt, event->lastSeenAt + 1) : mountedAt;
    return latestObstacle(events, mountedAt);
}

std::optional<Progress> byClaimWarnings(const PodRecord &pod, const DiagnosisSources &clues)
{
    const bool mayAwaitStorage = pod.progress.reason == Reason::None
                                 || (pod.progress.reason == Reason::VolumeMissing && pod.progress.remedy == Remedy());
    if (pod.progress.state != JobState::Pending || !mayAwaitStorage)
        return std::nullopt;
    for (const QString &claim : pod.claims) {
        if (std::optional<Progress> problem = latestObstacle(clues.eventsAbout(claimSubject(pod.nameSpace, claim))))
            return problem;
    }
    return std::nullopt;
}

bool lacksNode(const PodRecord &pod)
{
    const Reason reason = pod.progress.reason;
    return pod.needs
           && (reason == Reason::InsufficientGPUs || reason == Reason::Unschedulable || reason == Reason::Tainted);
}

// With an autoscaler, the nodes that exist now do not tell what can run.
std::optional<Progress> byAutoscaler(const PodRecord &pod, const DiagnosisSources &clues)
{
    const EventRecord *newest = nullptr;
    for (const EventRecord *event : lacksNode(pod) ? clues.eventsAbout(pod.uid) : Events()) {
        if (event->scaling
            && (!newest || std::tie(event->lastSeenAt, event->uid) > std::tie(newest->lastSeenAt, newest->uid)))
            newest = event;
    }
    if (!newest || newest->scaling->message.isEmpty())
        return std::nullopt;
    Progress progress = *newest->scaling;
    progress.reason = pod.gpus > 0 ? Reason::InsufficientGPUs : Reason::Unschedulable;
    return progress;
}

std::optional<Progress> byNodes(const PodRecord &pod, const DiagnosisSources &clues)
{
    if (!lacksNode(pod) || !clues.fleet)
        return std::nullopt;
    const std::optional<QList<Node>> &nodes = clues.fleet().nodes;
    std::optional<Progress> finding = nodes ? explainPlacement(*pod.needs, *nodes) : std::nullopt;
    // Any node without GPUs has the scheduler speak of too few, whatever keeps the pod off those that have room.
    if (!finding && nodes && nodes->first().used) {
        static const QRegularExpression ruledOut(u"Insufficient|untolerated taint"_s);
        finding = readSchedulerMessage(QString(pod.progress.evidence).remove(ruledOut), pod.gpus);
    }
    if (finding)
        finding->evidence = pod.progress.evidence;
    return finding;
}

std::optional<Progress> byLog(const PodRecord &pod, const DiagnosisSources &clues)
{
    if (pod.progress.reason != Reason::ExitCode || !clues.logOf)
        return std::nullopt;
    const LogFinding finding = clues.logOf(pod);
    Progress progress = pod.progress;
    progress.evidence = finding.excerpt.isEmpty() ? progress.evidence : finding.excerpt;
    if (finding.reason == Reason::None)
        return progress;
    return Progress{progress.state, finding.reason,
                    progress.state == JobState::Failed ? finding.message : restartingSentence(finding.message),
                    progress.evidence, finding.remedy};
}

constexpr std::array clueRules{byWarnings, byClaimWarnings, byAutoscaler, byNodes, byLog};

Progress namingHolder(Progress busy, const PodRecord &pod, const FleetView &fleet)
{
    const auto sharedClaim = [&pod](const PodLoad &load) {
        const auto claim = std::ranges::find_first_of(load.claims, pod.claims);
        return claim == load.claims.end() || load.uid == pod.uid || load.node == pod.node ? QString() : *claim;
    };
    const PodLoad *holder =
        firstLoad(fleet, pod.nameSpace, [&](const PodLoad &load) { return !sharedClaim(load).isEmpty(); });
    if (!holder || busy.remedy != Remedy())
        return busy;
    const bool isViewer = !holder->viewerOf.isEmpty();
    busy.message =
        isViewer ? Tr::tr("The TensorBoard of %1 is using the claim %2.").arg(holder->viewerOf, sharedClaim(*holder))
                 : Tr::tr("The pod %1 is using the claim %2.").arg(holder->name, sharedClaim(*holder));
    busy.remedy = {isViewer ? Remedy::StopBoard : Remedy::None, holder->viewerOf};
    return busy;
}

} // namespace

EventLookup lookupIn(Events events)
{
    return [events = std::move(events)](const QString &subject) {
        Events about;
        std::ranges::copy_if(events, std::back_inserter(about),
                             [&subject](const EventRecord *event) { return event->subject == subject; });
        return about;
    };
}

Progress progressOf(const PodRecord &pod, const DiagnosisSources &clues)
{
    Progress progress = firstFinding(clueRules, pod, clues).value_or(pod.progress);
    // A pod that restarts in place is still there, and a copy would run beside it.
    if (progress.remedy.action == Remedy::RunElsewhere)
        progress.remedy = progress.state == JobState::Failed ? Remedy{Remedy::RunElsewhere, pod.node} : Remedy();
    return progress.reason == Reason::VolumeBusy && clues.fleet ? namingHolder(progress, pod, clues.fleet()) : progress;
}

std::optional<Progress> latestObstacle(const Events &events, qint64 since)
{
    const EventRecord *latest = nullptr;
    for (const EventRecord *event : events) {
        if (!event->problem.message.isEmpty() && event->lastSeenAt >= since
            && (!latest || std::tie(event->lastSeenAt, event->uid) > std::tie(latest->lastSeenAt, latest->uid)))
            latest = event;
    }
    return latest ? std::optional(latest->problem) : std::nullopt;
}

Progress withViewerQuotaHint(Progress refusal, const Job &job, const DiagnosisSources &clues)
{
    // A viewer holds no GPU.
    if (refusal.reason != Reason::QuotaExceeded || refusal.evidence.contains("/gpu"_L1) || !clues.fleet)
        return refusal;
    const auto isOthersViewer = [&job](const PodLoad &load) {
        return !load.viewerOf.isEmpty() && load.viewerOf != job.name;
    };
    if (const PodLoad *viewer = firstLoad(clues.fleet(), job.nameSpace, isOthersViewer)) {
        refusal.message += u' ' + Tr::tr("The TensorBoard of %1 counts toward that quota.").arg(viewer->viewerOf);
        refusal.remedy = {Remedy::StopBoard, viewer->viewerOf};
    }
    return refusal;
}

} // namespace gpuperch::k8s
