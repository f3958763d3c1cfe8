#pragma once

#include "models/domain/clusterfacts.h"

namespace gpuperch {

/// The first that is not `taken` of "run-2", "run-3" and so on. A number that the name had before may be a value, so
/// "lr-1" gives "lr-1-copy", unless the original `isNumbered` by an earlier copying.
[[nodiscard]] QString nameOfCopy(const QString &original, bool isNumbered, const QStringList &taken);

/// The names that a new job cannot have: those of `jobs` and their sweeps, and those that claims are named after.
/// An interrupted submission leaves its name free, for the command that completes it.
[[nodiscard]] QStringList namesInUse(const QList<JobPtr> &jobs, const ClusterFacts &facts);

/// Notes what `source` names, so that withOwnOutput() can tell that from what is typed for the copy afterwards.
[[nodiscard]] JobSpec asCopy(JobSpec source);

/// For Job::isNumbered.
[[nodiscard]] bool hasNumberOfOurs(const JobSpec &spec);

} // namespace gpuperch
