#pragma once

#include "models/cluster.h"

namespace gpuperch {

/// The payload of a sweep's Plan.
struct SweepPlan
{
    struct Run
    {
        JobRef job;
        Plan plan;
    };

    QString name;
    QString mark;         ///< See JobSpec::sweepMark.
    QList<Run> missing;   ///< Never empty.
    QStringList existing; ///< The runs that an earlier attempt created.
};

/// See submitRuns().
Submitter::Cancel submitSweep(Cluster &cluster, const SweepPlan &sweep, Submitter::Mode mode, QObject *owner,
                              const Callback<Receipt> &done);

[[nodiscard]] QString wholeSweepMessage(const QString &name);

} // namespace gpuperch
