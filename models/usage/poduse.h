#pragma once

#include "models/domain/usagehistory.h"

namespace gpuperch {

class Cluster;

/// What a recorder has seen reaches the ledger within this many seconds.
inline constexpr qint64 longestLedgerDelay = 180;
inline constexpr qint64 secondsPerDay = 86'400;

/// Returns the pods of a job that have had a node and GPUs, and the intervals that were written on it when it was
/// suspended. The period of a pod that is still on its node ends at 0.
[[nodiscard]] QList<PodUse> podUsesOf(const Job &job);

/// The part of a PodUse that falls on one day in UTC. The ledger stores these, and a report adds them up, so that a
/// period is read without reading the rest, and a long job's idle hours stay on the days when it was idle.
struct PodDay
{
    qint64 pod = 0;       ///< A hash of its team and name. It is negative for an interval from a suspension.
    qint64 job = 0;       ///< A hash of the job's id.
    qint64 startedAt = 0; ///< The pod's start, which may be on an earlier day.
    qint64 endedAt = 0;   ///< No later than the end of the day.
    double gpus = 0;
    double busy = 0;        ///< In seconds, as in Activity.
    double idle = 0;        ///< Likewise.
    qint64 waited = -1;     ///< As in PodUse, or -1.
    qint64 account = 0;     ///< The number of its UsageAccount.
    bool isSampled = false; ///< It is known only from a PodHistory.
};

/// Whom time is charged to, and for which model of GPU.
struct UsageAccount
{
    QString team;
    QString owner;
    QString model;
};

/// Returns a number above 0 for `text`, which is the same in every run and every release.
[[nodiscard]] qint64 lastingHashOf(const QString &text);

[[nodiscard]] inline Period periodOfDay(qint64 day)
{
    return {day * secondsPerDay, (day + 1) * secondsPerDay};
}

/// Calls `take` for each day on which `use` overlaps `period`. A day is counted from the epoch.
void forEachDayOf(const PodUse &use, const Period &period,
                  const std::function<void(qint64 day, const PodDay &part)> &take);

/// A cluster without a UsageHistory, such as YARN, is identified by its context, which is its address.
void identifyCluster(Cluster &cluster, QObject *owner, const Callback<ClusterIdentity> &done);

} // namespace gpuperch
