#include "k8s/nodes/kubenodes.h"

#include "base/steps.h"
#include "k8s/cache/pagedlist.h"
#include "k8s/capacity/fleet.h"
#include "k8s/nodes/podfate.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/podrequest.h"
#include "k8s/objects/podsets.h"

#include <QDateTime>

namespace gpuperch::k8s {

namespace {

class NodeStateSource
{
public:
    NodeStateSource(WatchGroup &watches, const QString &) : m_nodes(watches.add<NodeRecord>(resource::nodes.path())) {}

    [[nodiscard]] Listing<NodeState> view() const
    {
        Listing<NodeState> listing{.status = m_nodes->status()};
        if (!listing.status.isComplete())
            return listing;
        for (const NodeRecord *record : m_nodes->records())
            listing.rows.append({record->node, record->conditions, record->createdAt});
        std::ranges::sort(listing.rows, {}, [](const NodeState &state) { return state.node.name; });
        return listing;
    }

private:
    const Store<NodeRecord> *m_nodes;
};

using SharedPodRecords = std::shared_ptr<QList<NodePodRecord>>;

void judgePodsOf(const JsonView &job, QList<NodePodRecord> &records)
{
    const auto isOwn = [uid = job["metadata"]["uid"].string()](const NodePodRecord &record) {
        return !record.jobName.isEmpty() && !record.hasEnded && record.pod.controller == uid;
    };
    // Those that are leaving count too, since the Job counts a failure only once the pod has ended.
    const qint64 count = std::ranges::count_if(std::as_const(records), isOwn);
    for (NodePodRecord &record : records)
        record.pod.fate = isOwn(record) ? fateUnder(job, record, count) : record.pod.fate;
}

// The pods of a Job that may not be read keep their cautious guess.
void judgeByJobs(ApiReader &reader, const SharedPodRecords &records, QObject *owner, const Callback<void> &done)
{
    QStringList paths;
    for (const NodePodRecord &record : std::as_const(*records)) {
        if (!record.jobName.isEmpty() && !record.pod.isLeaving)
            paths.append(resource::jobs.path(record.pod.nameSpace, record.jobName));
    }
    paths.removeDuplicates();
    const auto judge = [=, &reader](const QString &path, const Callback<void> &next) {
        reader.get(path, owner, [=](const Result<Reply> &reply) {
            JsonParser parser;
            if (reply)
                judgePodsOf(parser.parse(reply->body), *records);
            next(reply || reply.error().kind != Error::Unreachable ? Result<void>() : failure(reply.error()));
        });
    };
    forEachInTurn(paths, owner, judge, done);
}

void tieToVolume(PodNeeds &needs, const Json &volume)
{
    Json podSpec = Json::object();
    setAt(podSpec, "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution",
          valueAt(volume, "spec.nodeAffinity.required"));
    JsonParser parser;
    // A node has to meet one of the pod's alternatives, and one of the volume's.
    QList<QList<LabelRule>> both;
    for (const QList<LabelRule> &ofVolume : needsOf(parser.parse(jsonBytes(podSpec))).alternatives) {
        for (const QList<LabelRule> &own :
             needs.alternatives.isEmpty() ? QList<QList<LabelRule>>(1) : needs.alternatives)
            both.append(own + ofVolume);
    }
    if (!both.isEmpty())
        needs.alternatives = both;
}

// A volume that may not be read is taken to be reachable from every node.
void readVolumes(ApiReader &reader, const SharedPodRecords &records, QObject *owner, const Callback<void> &done)
{
    QList<std::pair<qsizetype, QString>> claims;
    for (qsizetype index = 0; index < records->size(); ++index) {
        for (const QString &claim : records->at(index).claims)
            claims.append({index, resource::claims.path(records->at(index).pod.nameSpace, claim)});
    }
    const auto readOne = [=, &reader](const std::pair<qsizetype, QString> &claim, const Callback<void> &next) {
        reader.get(claim.second, owner, [=, &reader](const Result<Reply> &reply) {
            const QString volume = textAt(objectIn(reply), "spec.volumeName");
            if (volume.isEmpty()) {
                next({});
                return;
            }
            reader.get(resource::volumes.path({}, volume), owner, [=](const Result<Reply> &found) {
                tieToVolume((*records)[claim.first].pod.needs, objectIn(found));
                next({});
            });
        });
    };
    forEachInTurn(claims, owner, readOne, done);
}

} // namespace

void KubeNodes::watchNodes(QObject *owner, std::function<void(const Listing<NodeState> &)> show)
{
    watchView<NodeStateSource>(m_cache, {}, owner, std::move(show));
}

void KubeNodes::listPods(const QString &node, bool readsVolumes, QObject *owner, Callback<QList<NodePod>> done)
{
    const auto records = std::make_shared<QList<NodePodRecord>>();
    const auto takePod = [records, now = QDateTime::currentSecsSinceEpoch()](const JsonView &pod) {
        if (const auto record = NodePodRecord::decode(pod); !record.isSettled(now))
            records->append(record);
    };
    auto *steps = new Steps(owner);
    steps->add([=, this](const Callback<void> &next) {
        listInPages(m_cache.reader(), resource::pods.selected({}, "spec.nodeName="_L1 + node), false, steps, takePod,
                    [next](const Result<QString> &listed) { next(listed.map([](const QString &) {})); });
    });
    steps->add(std::bind_front(judgeByJobs, std::ref(m_cache.reader()), records, steps));
    if (readsVolumes)
        steps->add(std::bind_front(readVolumes, std::ref(m_cache.reader()), records, steps));
    steps->run([steps, records, done](const Result<void> &outcome) {
        steps->deleteLater();
        QList<NodePod> pods;
        std::ranges::transform(std::as_const(*records), std::back_inserter(pods), &NodePodRecord::pod);
        done(outcome.map([&pods] { return pods; }));
    });
}

void KubeNodes::fetchNeeds(const JobRef &job, QObject *owner, Callback<QList<PodGroupNeeds>> done)
{
    fetchJob(m_cache.reader(), job, owner, [done](const Result<Reply> &reply) {
        done(reply.map([](const Reply &found) {
            JsonParser parser;
            const WorkloadKind *kind = servedKindOf(found.json()).kind;
            QList<PodGroupNeeds> groups;
            for (const auto &[pod, count] : kind ? podSetsOf(parser.parse(found.body), *kind) : std::vector<PodSet>())
                groups.append({needsOf(pod["spec"]), static_cast<qint64>(std::min(count, 1e5))});
            return groups;
        }));
    });
}

} // namespace gpuperch::k8s
