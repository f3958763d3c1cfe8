#pragma once

#include "k8s/api/jsonview.h"
#include "k8s/objects/kinds.h"
#include "models/domain/job.h"
#include "models/domain/nodefit.h"
#include "models/rules/input/boardcommand.h"

// What is kept of each watched object: the few fields that rows and forwards are made from.

namespace gpuperch::k8s {

/// A workload of any kind.
struct JobRecord
{
    QString uid;
    const WorkloadKind *kind = &jobKind();
    /// The row as far as the object alone tells. Its state is Pending when only the pods can say more.
    Job row;
    std::optional<BoardCommand> boardInPod;
    bool hasViewer = false; ///< It carries the logs directory of a viewer, running or not.
    BucketAccess bucket;
    QString role;    ///< Within one of our distributed jobs.
    QString leadUid; ///< Set if another workload owns it, in whose row it is only a part.
    const WorkloadKind *leadKind = nullptr;
    QString strayKey; ///< The PodRecord::ownerKey of the pods that it owns indirectly.
    bool isStandaloneBoard = false;
    int podCount = 0; ///< How many run at once.
    bool hasReadyPod = false;
    qint64 completions = 1;
    bool failsWithOnePod = false;
    bool isOverdue = false; ///< Its pods are being stopped at its time limit.

    /// The PodRecord::ownerKey of its viewer's pods; empty if it has no viewer.
    [[nodiscard]] QString viewerKey() const;
    /// Whether its TensorBoard is served by a viewer at present, rather than by its own pod.
    [[nodiscard]] bool usesViewer() const;
    /// The collections that hold its pods, with those of its other roles.
    [[nodiscard]] QStringList podCollections() const;

    static constexpr bool readsCompactLists = true;
    [[nodiscard]] static JobRecord decode(const JsonView &job);
    bool operator==(const JobRecord &) const = default;
};

struct PodRecord
{
    QString uid;
    QString name;
    QString nameSpace;
    QString title;    ///< Its role and index, if it has them.
    QString ownerKey; ///< Its owner's uid, or else a JobRecord's strayKey or viewerKey().
    const WorkloadKind *ownerKind = nullptr;
    QString node;
    qint64 createdAt = 0;
    qint64 startedAt = 0;
    qint64 endedAt = 0; ///< When a container last did.
    bool isDeleting = false;
    Progress progress;
    QList<Container> containers;
    double gpus = 0;
    // The next are kept only where they are needed.
    QString image;
    QStringList claims;                          ///< Until it runs.
    std::shared_ptr<const PodNeeds> needs;       ///< Until it has a node.
    std::shared_ptr<const BoardCommand> viewing; ///< Of a viewer.
    std::shared_ptr<const JobRecord> alone;      ///< Its own row, if it has GPUs and may have to stand for itself.

    [[nodiscard]] bool isActive() const { return !isDeleting && !hasEnded(progress.state); }
    /// Among the pods of JobRecord::podCollections(), which may hold those of a deleted namesake.
    [[nodiscard]] bool belongsTo(const JobRecord &job) const;

    static constexpr bool readsCompactLists = true;
    [[nodiscard]] static PodRecord decode(const JsonView &pod);
    bool operator==(const PodRecord &) const = default;
};

struct EventRecord
{
    QString uid;
    QString subject; ///< A uid, or a claimSubject().
    qint64 lastSeenAt = 0;
    bool isPull = false;
    Progress problem; ///< See readWarning().

    [[nodiscard]] static EventRecord decode(const JsonView &event);
    bool operator==(const EventRecord &) const = default;
};

/// A viewer's exit status when nobody needs it any more.
inline constexpr int idleStatus = 75;

struct ViewerRecord
{
    QString uid;
    QString ownerUid;
    QString logDir;
    BucketAccess bucket;
    QString sharedPrefix; ///< Empty unless it is shared.
    bool isStopped = false;
    bool needsTrainer = false; ///< It can be scheduled only beside a trainer's pod.
    QString refusal;           ///< Why its pod cannot be created, if so.
    bool isJob = true;         ///< Otherwise it is a Deployment, and never ends.
    bool hasEnded = false;
    QStringList claims;

    [[nodiscard]] static ViewerRecord decode(const JsonView &viewer);
    bool operator==(const ViewerRecord &) const = default;
};

/// Pods name their claims, and do not know their uids.
[[nodiscard]] QString claimSubject(const QString &nameSpace, const QString &claim);
[[nodiscard]] QStringList claimsOf(const JsonView &podSpec);
[[nodiscard]] JsonView controllerOf(const JsonView &object);
/// Identifies the pods of a namespace that have a label.
[[nodiscard]] QString labelKey(const QString &nameSpace, QLatin1StringView label, const QString &value);
/// The container that does a pod's work.
[[nodiscard]] JsonView mainContainerOf(const JsonView &podSpec);
[[nodiscard]] BucketAccess bucketIn(const JsonView &annotations);

/// A container's command followed by its arguments.
[[nodiscard]] QStringList wordsOf(const JsonView &container);

/// The TensorBoard that one of a pod's containers starts.
[[nodiscard]] std::optional<BoardCommand> boardIn(const JsonView &podSpec);

/// The items of a list reply; none for empty bytes.
template <typename Record>
[[nodiscard]] std::vector<Record> decodeList(const QByteArray &list)
{
    JsonParser parser;
    std::vector<Record> records;
    std::ranges::transform(parser.parse(list)["items"].items(), std::back_inserter(records), &Record::decode);
    return records;
}

template <typename Record>
[[nodiscard]] Record decodeOne(const QByteArray &object)
{
    return Record::decode(JsonParser().parse(object));
}

// Collections, narrowed on the server.
[[nodiscard]] QString usersJobsIn(const QString &nameSpace);
/// The Jobs that usersJobsIn() leaves out, which are viewers and helpers.
[[nodiscard]] QString ownJobsIn(const QString &nameSpace);
[[nodiscard]] QString podsOfJob(const QString &nameSpace, const QString &jobName);
[[nodiscard]] QString warningsIn(const QString &nameSpace);
[[nodiscard]] QString pullsIn(const QString &nameSpace);

} // namespace gpuperch::k8s
