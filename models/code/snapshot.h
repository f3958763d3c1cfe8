#pragma once

#include "models/code/codemanifest.h"
#include "models/code/foldersurvey.h"

namespace gpuperch {

/// A folder of code as it was at one moment. It holds the files' digests, and not their contents.
struct Snapshot
{
    FolderSurvey survey;
    CodeManifest manifest;
    Code code; ///< What it was taken of, with the hashes and the commit filled in.

    /// Passes a file's content to `sink`, and fails if that is not what it was.
    [[nodiscard]] Result<void> read(const QByteArray &path,
                                    const std::function<Result<void>(const QByteArray &)> &sink) const;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

/// Blocks. It reads only the files that have changed since the folder's last snapshot.
[[nodiscard]] Result<SnapshotPtr> takeSnapshot(const Code &code);

} // namespace gpuperch
