#pragma once

#include "models/domain/queue.h"
#include "models/rules/capacity/accounts.h"
#include "models/rules/capacity/estimate.h"
#include "widgets/look/rowtable.h"

// The rows and texts of the Queues page.

namespace gpuperch {

/// One row of the queue table. A queue has a row for each kind of GPU that it counts, or else a single row.
struct QueueLine
{
    Queue queue;
    std::optional<QueueQuota> allowance;
};

inline constexpr int allowanceBarColumn = 2;

[[nodiscard]] QList<RowTable::Column> queueColumns();
[[nodiscard]] QList<QueueLine> linesOf(const QueueView &view);
[[nodiscard]] RowTable::Row queueRow(const QueueLine &line);

inline constexpr int priorityColumn = 6;

[[nodiscard]] QList<RowTable::Column> waiterColumns();
[[nodiscard]] RowTable::Row waiterRow(const Queue &queue, const Waiter &waiter, JobState state,
                                      const std::optional<StartEstimate> &estimate);

/// Returns a line of totals for each unit, for up to four units, and then how many more there are.
[[nodiscard]] QString capacityText(const QList<PoolAccount> &resources);

} // namespace gpuperch
