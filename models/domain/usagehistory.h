#pragma once

#include "models/domain/jobfeed.h"

#include <QHash>

class QObject;

namespace gpuperch {

/// A stretch of time, in seconds since the epoch. It holds `from`, but not `to`.
struct Period
{
    qint64 from = 0;
    qint64 to = 0;

    [[nodiscard]] qint64 seconds() const { return std::max<qint64>(to - from, 0); }
    [[nodiscard]] bool isEmpty() const { return to <= from; }
    /// Returns the part that is also in `other`, which may be empty.
    [[nodiscard]] Period within(const Period &other) const
    {
        return {std::max(from, other.from), std::min(to, other.to)};
    }
    bool operator==(const Period &) const = default;
};

/// For how many seconds of a period a pod's GPUs were seen to be busy or idle, on average. The rest had no reading.
struct Activity
{
    Period period;
    double busy = 0;
    double idle = 0;

    bool operator==(const Activity &) const = default;
};

/// The time in which one pod held GPUs on a node. Its team, name and start identify it.
struct PodUse
{
    QString team;
    QString pod;
    QString job;   ///< As in Job::id.
    QString owner; ///< Empty if it is not known.
    QString node;
    QString model; ///< Empty if it is not known.
    Period period; ///< It ends where the pod did, or where the pod was last seen.
    double gpus = 0;
    std::optional<qint64> waited; ///< For a job's first pod, the seconds since the job was submitted.
    /// It comes from PastUse::intervals, and so may be the time of pods that are also known by name.
    bool isFromSuspension = false;
    QList<Activity> activity;

    bool operator==(const PodUse &) const = default;
};

/// Tells clusters apart, which the names of contexts do not.
struct ClusterIdentity
{
    QString address; ///< Where it is reached, and whose certificate is trusted there. It holds no credential.
    QString id;      ///< The same from every address. Empty if the user may not read it.

    [[nodiscard]] bool isSameAs(const ClusterIdentity &other) const
    {
        return id.isEmpty() || other.id.isEmpty() ? address == other.address : id == other.id;
    }
};

/// The GPU model of each node that names one.
struct NodeModels
{
    QHash<QString, QString> byNode;
    FeedStatus status;
};

/// What a metrics server remembers of the pods that held GPUs. It does not know jobs' ids, so each PodUse::job is
/// "TEAM/NAME/CREATED", of the object that created the pod. CREATED is 0 if it is not known.
struct PodHistory
{
    QList<PodUse> pods;
    QList<Period> observed;
};

/// What lasting accounts need from a cluster besides its jobs. It follows the rules of the interfaces in cluster.h.
class UsageHistory
{
public:
    virtual ~UsageHistory() = default;

    virtual void identify(QObject *owner, Callback<ClusterIdentity> done) = 0;
    virtual void watchModels(QObject *owner, std::function<void(const NodeModels &)> show) = 0;
    /// Asks the Prometheus at `address`, which is as in SiteDefaults. Fails with Error::Incompatible if it has no pods.
    virtual void fetchHistory(const QString &address, const Period &period, QObject *owner,
                              Callback<PodHistory> done) = 0;
};

} // namespace gpuperch
