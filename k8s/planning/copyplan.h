#pragma once

#include "base/json.h"
#include "models/rules/output/ownoutput.h"

namespace gpuperch::k8s {

/// withOwnOutput(), with what the original's objects tell. A copy's command also follows its new name and variables.
[[nodiscard]] OwnOutput separatedFromOthers(const JobSpec &spec, const ClusterFacts &facts);

/// Records on a workload what belongs to this one submission, in place of what its original had there.
void markSubmission(Json &workload, const JobSpec &spec);

/// Has each of a workload's pods make JobSpec::newFolders before its program starts.
void addFolderMaker(Json &workload, const JobSpec &spec);
inline constexpr QLatin1StringView folderMakerName("make-folders");

} // namespace gpuperch::k8s
