#pragma once

#include "models/domain/jobfeed.h"
#include "models/domain/nodefit.h"

#include <QHash>
#include <QSet>

namespace gpuperch {

/// A queue's quota of one resource, in thousandths. It says nothing of what the nodes have.
struct QueueQuota
{
    QString resource; ///< As a pod requests it: "nvidia.com/gpu", "cpu", "pods".
    QString flavor;
    qint64 used = 0;
    std::optional<qint64> limit;   ///< Unset if there is none, or the user may not read it.
    qint64 borrowed = 0;           ///< The part of `used` that is beyond `limit`.
    bool mayBorrow = false;        ///< It may borrow from other queues, so `limit` is only what it can count on.
    std::optional<qint64> ceiling; ///< The most that a KAI queue may use with what it borrows, if that is bounded.
    // withTeamAccounts() sets these for accelerators, where it can tell.
    std::optional<qint64> onNodes; ///< `used`, without what it counts for pods that have no node yet.
    std::optional<qint64> waiting; ///< What jobs wait for, whether for the quota or for a node.

    /// Returns a text such as "6 of 4 GPUs, 2 borrowed".
    [[nodiscard]] QString text() const;
    /// Returns whether it could still borrow if its limit were `newLimit`.
    [[nodiscard]] bool mayBorrowBeyond(qint64 newLimit) const { return mayBorrow && (!ceiling || *ceiling > newLimit); }
    /// Returns the part of `used` that is not on nodes, in whole units.
    [[nodiscard]] double reserved() const;
    [[nodiscard]] QString reservedText() const;
    bool operator==(const QueueQuota &) const = default;
};

/// A job that waits in a Queue.
struct Waiter
{
    QString id;
    JobRef job;
    Amounts requests;
    qint64 since = 0;
    qint64 priority = 0;
    QString priorityName;
    std::optional<int> position; ///< From 1. Unknown if others may wait who cannot be seen.
    QString message;
    bool mayChangePriority = false;
    QString whyPriorityIsFixed;
    double gpus = 0;
    bool isAdmitted = false; ///< Kueue has admitted it, so only a node is missing.

    [[nodiscard]] QString title() const;
    bool operator==(const Waiter &) const = default;
};

struct Queue
{
    enum Kind { Quota, KueueLocal, KueueCluster, Kai, Volcano, Capacity, Scheduler };

    Kind kind = Quota;
    QString name;
    QString nameSpace;
    QString parent; ///< A local queue's cluster queue, a cluster queue's cohort, or another's parent.
    QList<QueueQuota> allowances;
    std::optional<int> admitted;
    std::optional<int> pending;
    QList<Waiter> waiting; ///< The visible waiters, first in line first.
    bool isHeld = false;
    bool mayHold = false;
    QString note;          ///< Why it admits nothing, or why its allowances are missing.
    bool isStrict = false; ///< Nobody passes a waiter that does not fit.
    bool isScoped = false; ///< It is a quota that applies only to some pods.
    Amounts uncounted;     ///< The limits that a quota states but whose use is not counted, by their keys as written.

    [[nodiscard]] bool isOfKueue() const { return kind == KueueLocal || kind == KueueCluster; }
    /// Returns its name, with its namespace if it has one.
    [[nodiscard]] QString title() const;
    [[nodiscard]] QString kindTitle() const;
    /// Returns the kind for scripts: "quota", "localqueue", "clusterqueue", "kai", "volcano", "capacity" or
    /// "scheduler".
    [[nodiscard]] QString kindName() const;
    /// Returns a text that says what `waiter` is waiting for.
    [[nodiscard]] QString stageOf(const Waiter &waiter) const;
    bool operator==(const Queue &) const = default;
};

struct Priority
{
    QString name;
    qint64 value = 0;
    bool isOfQueues = false; ///< A Kueue WorkloadPriorityClass, as opposed to a PriorityClass.

    bool operator==(const Priority &) const = default;
};

struct QueueView
{
    QList<Queue> queues;
    QList<Priority> priorities;           ///< Highest first, without the system's own.
    bool knowsQuotas = false;             ///< The quotas of at least the user's namespace are known.
    QStringList caveats;                  ///< What is not known, and why.
    FeedStatus status;                    ///< A missing permission is not an error here.
    QHash<QString, QString> admittedJobs; ///< The local queue of each job that Kueue has admitted, by the job's id.
};

/// Returns a text such as "1st" or "22nd".
[[nodiscard]] QString ordinalText(int position);

} // namespace gpuperch
