#pragma once

#include "models/domain/plan.h"

namespace gpuperch {

/// Whether `path` is `folder` or lies below it, by whole components: "/data2" is not within "/data".
[[nodiscard]] bool isWithin(const QString &path, const QString &folder);

/// A value for JobSpec::stamp that no other submission has: the time in UTC, which sorts, and a random part.
[[nodiscard]] QString newStamp();
[[nodiscard]] bool isStamp(const QString &text);

/// The logs directory as the job will see it: the given one resolved against the working directory, else
/// logs/NAME/STAMP on the first suitable volume. Empty when there is neither, and relative when it cannot be resolved.
[[nodiscard]] QString effectiveLogDir(const JobSpec &spec);

/// The index of the innermost volume that holds the logs directory, or -1.
[[nodiscard]] qsizetype logVolumeIndex(const JobSpec &spec);

/// Logs must outlive the pod, and TensorBoard must be able to mount them.
[[nodiscard]] Problems checkLogDir(const JobSpec &spec);

} // namespace gpuperch
