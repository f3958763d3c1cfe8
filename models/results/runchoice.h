#pragma once

#include "models/results/run.h"

namespace gpuperch {

// The ways to name runs: NAME or KIND/NAME, sweep/NAME, and NAME/STAMP for one of several that have had the same name.

/// Returns whether `name` could mean the job.
[[nodiscard]] bool isMeantBy(const QString &name, const Job &job);

/// Returns the runs that `name` means. Of several that have had one name, that is the one whose job exists, or else the
/// newest. A sweep has no runs of an earlier sweep of that name that was described otherwise.
[[nodiscard]] QList<Run> runsMeantBy(const QString &name, const QList<Run> &runs);

[[nodiscard]] Error noSuchRun(const QString &name, const QString &nameSpace);

} // namespace gpuperch
