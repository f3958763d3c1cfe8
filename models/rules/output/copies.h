#pragma once

#include "models/domain/clusterfacts.h"

namespace gpuperch {

/// Returns the first of "run-2", "run-3" and so on that is not `taken`. A number that the name had before may be a
/// value, so "lr-1" becomes "lr-1-copy", unless the original `isNumbered` by an earlier copying.
[[nodiscard]] QString nameOfCopy(const QString &original, bool isNumbered, const QStringList &taken);

/// Returns the names that a new job cannot have: those of `jobs` and their sweeps, and those that claims are named
/// after. An interrupted submission leaves its name free, for the command that completes it.
[[nodiscard]] QStringList namesInUse(const QList<JobPtr> &jobs, const ClusterFacts &facts);

/// Returns `source` with its paths noted in JobSpec::copied, so that withOwnOutput() can tell them from paths that are
/// typed for the copy afterwards.
[[nodiscard]] JobSpec asCopy(JobSpec source);

/// Returns whether gpuperch added the number at the end of the spec's name. See Job::isNumbered.
[[nodiscard]] bool hasNumberOfOurs(const JobSpec &spec);

} // namespace gpuperch
