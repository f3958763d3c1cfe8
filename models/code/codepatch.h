#pragma once

#include "models/code/snapshot.h"

namespace gpuperch {

// A patch is a script of plain ASCII, which turns a copy of the base into the code. It writes the files with printf, so
// the image needs neither tar nor gzip.

/// Returns the paths that `manifest` has and `base` has not, or not as they are to be.
[[nodiscard]] QByteArrayList changedPaths(const CodeManifest &manifest, const CodeManifest &base);
/// Returns the paths of `base` that are gone from `manifest`, or in the way of what it has there.
[[nodiscard]] QByteArrayList stalePaths(const CodeManifest &manifest, const CodeManifest &base);

/// Returns the patch, or nullopt if it would be longer than `maxBytes`. It blocks.
[[nodiscard]] Result<std::optional<QString>> patchFor(const Snapshot &snapshot, const CodeManifest &base,
                                                      qsizetype maxBytes);

/// Returns lines that run `command` on the paths, many at a time, and stop a script that is run with `sh -e`.
[[nodiscard]] QByteArray linesFor(const QByteArray &command, const QByteArrayList &paths);
/// Returns lines that give the paths the permissions that they have in `manifest`.
[[nodiscard]] QByteArray chmodLines(const CodeManifest &manifest, const QByteArrayList &paths);

} // namespace gpuperch
