#pragma once

#include "models/domain/clusterfacts.h"
#include "models/domain/plan.h"

namespace gpuperch {

/// What a back end knows of a job's storage beyond its spec's volumes.
struct Storage
{
    QStringList otherMounts; ///< Further mount paths whose contents outlive the job.
    QList<Volume> ownClaims; ///< The claims made for a copy's original, each as the NewClaim that it once was.
};

struct OwnOutput
{
    JobSpec spec;
    /// Questions about paths that may hold either input or output, each with its answers as fixes, and a warning that
    /// tells what has moved.
    Problems problems;
};

/// Gives a copy, or a run of a sweep, claims and folders of its own wherever its settings show that it writes. Its
/// input and its code stay where they are. Any other job is returned unchanged. It has no side effects: the new places
/// follow from the spec's name and stamp.
[[nodiscard]] OwnOutput withOwnOutput(const JobSpec &spec, const Storage &storage, const ClusterFacts &facts);

/// Returns a problem that asks whether a copy may write where its original does, because nothing else is possible.
[[nodiscard]] Problem questionOfSharing(const QString &message);

} // namespace gpuperch
