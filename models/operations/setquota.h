#pragma once

#include "models/domain/cluster.h"
#include "models/rules/capacity/quotachange.h"

namespace gpuperch {

/// Reads what the pods of the first of the change's waiting jobs ask for, for a better planQuotaChange(). It reports
/// `known` with those added. A job that cannot be read gets an empty entry.
void fetchWaitersNeeds(Cluster &cluster, const QuotaChange &change, const NeedsByJob &known, QObject *owner,
                       const std::function<void(const NeedsByJob &)> &done);

/// Changes all of the change's limits or none, and then has the jobs that it lets in tried at once. It reports warnings
/// about those that could not be hurried.
void applyQuotaChange(QuotaControl &control, const QuotaChange &change, QObject *owner,
                      const Callback<QStringList> &done);

} // namespace gpuperch
