#pragma once

#include "models/domain/quotacontrol.h"
#include "models/rules/capacity/accounts.h"

// A team's one account: what limits its GPUs, how many it has on nodes, and how many it waits for. The GPU page, the
// Queues page and a change of quota all read it from here.

namespace gpuperch {

/// Limits of which a job needs room in only one: a ResourceQuota by itself, or all of a team's queues and their
/// flavors. A job has to pass each of a team's gates.
struct QuotaGate
{
    QList<GpuLimit> limits;

    /// Returns the sum of the limits, or nullopt if there are none or one of them limits nothing.
    [[nodiscard]] std::optional<qint64> gpus() const;
    [[nodiscard]] bool isShared() const;
};

/// Returns the gates that a team's use of `resource` has to pass, the tightest first. `kaiQueue` names a KAI queue that
/// is the team's although nothing shows it.
[[nodiscard]] QList<QuotaGate> gatesOf(const QString &team, const QString &resource, const QList<Queue> &queues,
                                       const QString &kaiQueue = {});

/// Returns the teams that are known to use a queue, sorted.
[[nodiscard]] QStringList teamsOf(const Queue &queue, const QList<Queue> &queues);

/// Returns `view`, which has been through withWaiters(), with QueueQuota::onNodes and QueueQuota::waiting set as the
/// GPU page counts them. Unless `seesAllTeams`, `accounts` covers only `nameSpace`.
[[nodiscard]] QueueView withTeamAccounts(QueueView view, const Accounts &accounts, bool seesAllTeams,
                                         const QString &nameSpace);

} // namespace gpuperch
