#pragma once

#include "models/domain/plan.h"

namespace gpuperch {

/// Returns whether `path` is `folder` or lies below it, by whole components: "/data2" is not within "/data".
[[nodiscard]] bool isWithin(const QString &path, const QString &folder);

/// Returns a value for JobSpec::stamp that no other submission has: the time in UTC, which sorts, and a random part.
[[nodiscard]] QString newStamp();
[[nodiscard]] bool isStamp(const QString &text);

/// Returns the logs directory as the job will see it: the given one resolved against the working directory, else
/// logs/NAME/STAMP on the first suitable volume. It is empty if there is neither, and relative if it cannot be
/// resolved.
[[nodiscard]] QString effectiveLogDir(const JobSpec &spec);

/// Returns the index of the innermost volume that holds the logs directory, or -1.
[[nodiscard]] qsizetype logVolumeIndex(const JobSpec &spec);

/// Checks that the logs outlive the pod, and that TensorBoard can mount them.
[[nodiscard]] Problems checkLogDir(const JobSpec &spec);

} // namespace gpuperch
