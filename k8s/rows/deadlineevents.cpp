#include "k8s/rows/deadlineevents.h"

#include "base/json.h"
#include "base/text.h"
#include "k8s/api/resource.h"
#include "k8s/objects/metadata.h"

#include <QDateTime>
#include <QRegularExpression>

namespace gpuperch::k8s {
namespace {

// Clusters keep events for an hour, unless they are set up otherwise.
constexpr qint64 longestEventLife = 3 * 3600;

qint64 firstTimeOfEvent(const Json &event)
{
    const QString first = textAt(event, "firstTimestamp");
    const QDateTime time = QDateTime::fromString(first.isEmpty() ? textAt(event, "eventTime") : first, Qt::ISODate);
    return time.isValid() ? time.toSecsSinceEpoch() : 0;
}

} // namespace

Job DeadlineEvents::explained(Job row)
{
    if (row.progress.reason != Reason::DeadlineExceeded || row.progress.state != JobState::Failed)
        return row;
    if (!m_verdicts.contains(row.id) && QDateTime::currentSecsSinceEpoch() - row.finishedAt < longestEventLife) {
        m_verdicts.insert(row.id, {});
        m_wanted.append(row.ref());
        if (!m_isReading)
            readNext();
    }
    const Verdict verdict = m_verdicts.value(row.id);
    row.past.placement = verdict.placement;
    row.past.startedAt = std::max(row.past.startedAt, verdict.scheduledAt);
    const bool ranEarlier =
        !row.past.intervals.isEmpty() || row.past.unrecordedTo != 0
        || std::ranges::any_of(row.replicas, [](const Replica &each) { return !each.node.isEmpty(); });
    if (verdict.placement == PastUse::Placement::NeverHadNode)
        row.progress = {JobState::Failed,
                        Reason::DeadlineExceeded,
                        ranEarlier ? Tr::tr("It reached its time limit while it waited for a node.")
                                   : Tr::tr("It never got a node, and reached its time limit while it waited."),
                        verdict.problem,
                        {Remedy::EditResources}};
    return row;
}

// One job at a time, so that a sweep which ends all at once does not flood the server.
void DeadlineEvents::readNext()
{
    m_isReading = !m_wanted.isEmpty();
    if (!m_isReading)
        return;
    const JobRef job = m_wanted.takeLast();
    const auto take = [this, job](const Result<Reply> &reply) {
        static const QRegularExpression podNamed(uR"(\A(?:Created|Deleted) pod: (\S+)\z)"_s);
        QStringList pods;
        Verdict verdict;
        for (const Json &event : objectsAt(objectIn(reply), "items")) {
            if (const QRegularExpressionMatch match = podNamed.match(textAt(event, "message")); match.hasMatch())
                pods.append(match.captured(1));
            else if (textAt(event, "reason").startsWith("FailedCreate"_L1))
                verdict.problem = textAt(event, "message");
        }
        pods.removeDuplicates();
        if (!pods.isEmpty() || !verdict.problem.isEmpty())
            verdict.placement = PastUse::Placement::NeverHadNode;
        readPods(job, pods, verdict);
    };
    m_reader.get(resource::events.selected(job.nameSpace, "involvedObject.uid="_L1 + job.id), &m_requests, take);
}

// A pod's wait is reported before its placement is, so the one event cannot outlast the other.
void DeadlineEvents::readPods(const JobRef &job, QStringList pods, Verdict verdict)
{
    if (pods.isEmpty() || verdict.placement == PastUse::Placement::HadNode) {
        conclude(job.id, verdict);
        return;
    }
    const QString selector = "involvedObject.kind=Pod,involvedObject.name="_L1 + pods.takeLast();
    m_reader.get(resource::events.selected(job.nameSpace, selector), &m_requests,
                 [this, job, pods, verdict](const Result<Reply> &reply) mutable {
                     bool hasWaited = false;
                     for (const Json &event : objectsAt(objectIn(reply), "items")) {
                         const QString reason = textAt(event, "reason");
                         if (reason == u"FailedScheduling")
                             verdict.problem = textAt(event, "message");
                         hasWaited |= reason == u"FailedScheduling";
                         if (reason == u"Scheduled")
                             verdict.scheduledAt = firstTimeOfEvent(event);
                         if (reason == u"Scheduled" || textAt(event, "source.component") == u"kubelet")
                             verdict.placement = PastUse::Placement::HadNode;
                     }
                     if (!hasWaited && verdict.placement != PastUse::Placement::HadNode)
                         verdict.placement = PastUse::Placement::Unknown;
                     readPods(job, pods, verdict);
                 });
}

void DeadlineEvents::conclude(const QString &id, const Verdict &verdict)
{
    if (m_verdicts.contains(id))
        m_verdicts.insert(id, verdict);
    readNext();
    m_onRead(id);
}

} // namespace gpuperch::k8s
