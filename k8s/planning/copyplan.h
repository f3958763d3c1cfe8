#pragma once

#include "base/json.h"
#include "models/rules/output/ownoutput.h"

namespace gpuperch::k8s {

/// Applies withOwnOutput(), using what the original's objects tell. It also updates a copy's command for its new name
/// and variables.
[[nodiscard]] OwnOutput withSeparateOutput(const JobSpec &spec, const ClusterFacts &facts);

/// Does the same for a run, whose folder is new anyway. So only full paths can need another place, and its volume
/// stays.
[[nodiscard]] OwnOutput withOutputBesideItsFolder(const JobSpec &spec, const ClusterFacts &facts);

/// Records on a workload what belongs to this one submission, in place of what its original had there.
void markSubmission(Json &workload, const JobSpec &spec);

/// Makes each of a workload's pods create JobSpec::newFolders before its program starts.
void addFolderMaker(Json &workload, const JobSpec &spec);
inline constexpr QLatin1StringView folderMakerName("make-folders");

} // namespace gpuperch::k8s
