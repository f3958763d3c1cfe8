#pragma once

#include "k8s/api/jsonview.h"
#include "k8s/objects/kinds.h"
#include "models/domain/fleetview.h"
#include "models/domain/job.h"
#include "models/rules/input/boardcommand.h"

// What is kept of each watched object: the few fields that rows and forwards are made from.

namespace gpuperch::k8s {

/// An object's reference to its owner.
struct OwnerRef
{
    QString apiVersion;
    QString kind;
    QString name;
    QString uid;

    [[nodiscard]] static OwnerRef decode(const JsonView &reference);
    bool operator==(const OwnerRef &) const = default;
};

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
    QString role;    ///< Its role within one of our distributed jobs.
    QString leadUid; ///< The uid of the workload that owns it, if any, whose row it is part of.
    const WorkloadKind *leadKind = nullptr;
    QString strayKey; ///< The PodRecord::ownerKey of the pods that it owns indirectly.
    bool isStandaloneBoard = false;
    int podCount = 0;      ///< How many of its pods run at once.
    int succeededPods = 0; ///< As its status says, whether or not those pods are seen.
    bool hasReadyPod = false;
    qint64 completions = 1;
    bool failsWithOnePod = false;
    bool isOverdue = false;             ///< Its pods are being stopped at its time limit.
    bool asksForGpus = false;           ///< Its templates do, even if it has no replicas at present.
    QString whyNotSuspendable;          ///< Set if its kind can be suspended but it cannot. %1 stands for its name.
    QString podSelector;                ///< The label selector of its pods, if its kind has no WorkloadKind::podLabel.
    QString refusal;                    ///< Why its pods cannot be created, if its status says so.
    QMap<QString, double> deviceClaims; ///< How many of its pods use each of deviceClaimsOf().

    /// Returns the PodRecord::ownerKey of its viewer's pods; empty if it has no viewer.
    [[nodiscard]] QString viewerKey() const;
    /// Returns whether its TensorBoard is served by a viewer at present, rather than by its own pod.
    [[nodiscard]] bool usesViewer() const;
    /// Returns the paths of the collections that hold its pods, with those of its other roles.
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
    qint64 endedAt = 0; ///< When a container last ended.
    bool isDeleting = false;
    Progress progress;
    QList<Container> containers;
    double gpus = 0;
    // The remaining fields are set only for the pods that need them.
    QString image;
    QStringList claims;                          ///< Set until the pod runs.
    std::shared_ptr<const PodNeeds> needs;       ///< Set until the pod has a node.
    std::shared_ptr<const PodLoad> load;         ///< Set until the pod has ended.
    std::shared_ptr<const BoardCommand> viewing; ///< The TensorBoard command, if this is a viewer's pod.
    std::shared_ptr<const JobRecord> alone;      ///< Its own row, if it has GPUs and may have to stand for itself.
    std::shared_ptr<const OwnerRef> otherOwner;  ///< Set if it has GPUs, and an owner whose kind is not in the table.
    QStringList deviceClaims;                    ///< See deviceClaimsOf().

    [[nodiscard]] bool isActive() const { return !isDeleting && !hasEnded(progress.state); }
    /// Returns whether this pod from job.podCollections() is the job's, and not a deleted job's of the same name.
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
    Progress problem;                ///< What readWarning() makes of the event.
    std::optional<Progress> scaling; ///< What readScaling() makes of it.
    QString preemption;              ///< What readPreemption() makes of it.

    static constexpr bool readsCompactLists = true;
    [[nodiscard]] static EventRecord decode(const JsonView &event);
    bool operator==(const EventRecord &) const = default;
};

/// A viewer's exit status when nobody needs it any more.
inline constexpr int idleStatus = 75;

/// The Job or Deployment that serves a job's TensorBoard; see manifests/viewer.h.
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
    bool isQueued = false; ///< It is in a Kueue queue, and so only Kueue suspends it.

    [[nodiscard]] static ViewerRecord decode(const JsonView &viewer);
    bool operator==(const ViewerRecord &) const = default;
};

/// Returns the EventRecord::subject for a claim. It is made of names, since pods do not know their claims' uids.
[[nodiscard]] QString claimSubject(const QString &nameSpace, const QString &claim);
[[nodiscard]] QStringList claimsOf(const JsonView &podSpec);
/// Returns the keys, as of DeviceClaimRecord, of the ResourceClaims and ResourceClaimTemplates that a pod uses.
[[nodiscard]] QStringList deviceClaimsOf(const QString &nameSpace, const JsonView &podSpec);
/// Returns the PodRecord::ownerKey of a Deployment's pods, which it owns through ReplicaSets.
[[nodiscard]] QString deploymentKey(const QString &nameSpace, const QString &name);
[[nodiscard]] JsonView controllerOf(const JsonView &object);
/// Returns a key that identifies the pods of a namespace that have a label.
[[nodiscard]] QString labelKey(const QString &nameSpace, QLatin1StringView label, const QString &value);
/// Returns the container that does the work of a pod, or of a pod's template.
[[nodiscard]] JsonView mainContainerOf(const JsonView &pod);
[[nodiscard]] BucketAccess bucketIn(const JsonView &annotations);

/// Returns whether this is where KAI or Run:ai holds each shared GPU with a pod of its own.
[[nodiscard]] bool holdsSharedGpus(const QString &nameSpace);

/// Returns a container's command followed by its arguments.
[[nodiscard]] QStringList wordsOf(const JsonView &container);

/// Returns the TensorBoard command that one of a pod's containers runs, if any.
[[nodiscard]] std::optional<BoardCommand> boardIn(const JsonView &podSpec);

/// Decodes the items of a list reply. Returns none for empty bytes.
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

// These return the paths of collections, with selectors that the server applies.
[[nodiscard]] QString usersJobsIn(const QString &nameSpace);
/// Returns the path of the Jobs that usersJobsIn() leaves out, which are viewers and helpers.
[[nodiscard]] QString ownJobsIn(const QString &nameSpace);
[[nodiscard]] QString podsOfJob(const QString &nameSpace, const QString &jobName);
[[nodiscard]] QString podsNotSucceededIn(const QString &nameSpace);
[[nodiscard]] QString warningsIn(const QString &nameSpace);
/// Returns the path of the events that are no warnings but explain a wait: pulls, scaling and preemption.
[[nodiscard]] QString noticesIn(const QString &nameSpace);

} // namespace gpuperch::k8s
