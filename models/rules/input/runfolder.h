#pragma once

#include "models/domain/jobspec.h"

namespace gpuperch {

// Where a run and its parts lie on its volume (docs/runs.md). All paths are as the job sees them.

/// The folder within a run's folder that holds gpuperch's own files.
inline constexpr auto runFilesFolder = ".gpuperch";

/// Returns the index of the job's first writable volume that outlives it, or -1.
[[nodiscard]] qsizetype runVolumeIndex(const JobSpec &spec);
/// Returns the folder that holds all runs on the job's volume; empty if it has no such volume.
[[nodiscard]] QString runsFolderOf(const JobSpec &spec);
[[nodiscard]] QString runDirOf(const JobSpec &spec);
/// Returns the folder with the code and the packages that the namespace's runs share.
[[nodiscard]] QString storeFolderOf(const JobSpec &spec);
/// Returns the folder that holds `runDir` and the other runs of its volume.
[[nodiscard]] QString runsFolderAround(const QString &runDir);
/// Returns whether `path` has the form of a run's folder.
[[nodiscard]] bool isRunDir(const QString &path);

} // namespace gpuperch
