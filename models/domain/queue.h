#pragma once

#include "models/domain/jobfeed.h"
#include "models/domain/nodefit.h"

#include <QSet>

namespace gpuperch {

/// A queue's quota of one resource, in thousandths. It says nothing of what the nodes have.
struct Allowance
{
    QString resource; ///< As a pod requests it: "nvidia.com/gpu", "cpu", "pods".
    QString flavor;
    qint64 used = 0;
    std::optional<qint64> limit; ///< Nothing if there is none, or it may not be read.
    qint64 borrowed = 0;         ///< The part of `used` that is beyond `limit`.
    bool mayBorrow = false;      ///< From other queues, so that `limit` is only what it can count on.

    /// "6 of 4 GPUs, 2 borrowed".
    [[nodiscard]] QString text() const;
    bool operator==(const Allowance &) const = default;
};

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
    bool isAdmitted = false; ///< By Kueue, so that only a node is missing.

    [[nodiscard]] QString title() const;
    bool operator==(const Waiter &) const = default;
};

struct Queue
{
    enum Kind { Quota, KueueLocal, KueueCluster, Kai, Capacity, Scheduler };

    Kind kind = Quota;
    QString name;
    QString nameSpace;
    QString parent; ///< A local queue's cluster queue, a cluster queue's cohort, or another's parent.
    QList<Allowance> allowances;
    std::optional<int> admitted;
    std::optional<int> pending;
    QList<Waiter> waiting; ///< Those that can be seen, first in line first.
    bool isHeld = false;
    bool mayHold = false;
    QString note; ///< Why it admits nothing, or why its allowances are missing.

    [[nodiscard]] bool isOfKueue() const { return kind == KueueLocal || kind == KueueCluster; }
    /// With its namespace, if it has one.
    [[nodiscard]] QString title() const;
    [[nodiscard]] QString kindTitle() const;
    /// For scripts: "quota", "localqueue", "clusterqueue", "kai", "capacity" or "scheduler".
    [[nodiscard]] QString kindName() const;
    /// What one of its waiters waits for.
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
    QList<Priority> priorities; ///< Highest first, without the system's own.
    bool knowsQuotas = false;   ///< Those of the user's namespace, at least.
    QStringList caveats;        ///< What is not known, and why.
    FeedStatus status;          ///< A missing right is no error here.
    QSet<QString> admittedJobs; ///< The ids of those that Kueue has let through.
};

/// "1st", "22nd".
[[nodiscard]] QString ordinalText(int position);

} // namespace gpuperch
