#pragma once

#include "models/code/snapshot.h"
#include "models/domain/remoteshell.h"

namespace gpuperch {

/// The code that a namespace's runs share on one volume (docs/formats.md). Each version is a whole tree, named by its
/// hash, whose unchanged files are hard links to those of an earlier one. Runs copy it, and never change it.
/// It is a plain value. Its functions block.
class CodeStore
{
public:
    /// `storeFolder` is as from storeFolderOf().
    explicit CodeStore(const QString &storeFolder);

    /// Makes the store if need be, and returns the version that has the most of `wanted`, which may be empty.
    [[nodiscard]] Result<CodeManifest> findNearest(RemoteShell &shell, const CodeManifest &wanted,
                                                   const QString &hint) const;
    /// Begins a new version from `base`, with only what it keeps of that.
    [[nodiscard]] Result<void> begin(RemoteShell &shell, const CodeManifest &wanted, const CodeManifest &base) const;
    /// Returns the folder into which what stageChanges() has written is to be uploaded.
    [[nodiscard]] QString uploadFolder() const;
    /// Puts the new version in place, whole or not at all.
    [[nodiscard]] Result<void> finish(RemoteShell &shell, const QString &hash) const;

private:
    QByteArray m_folder;
    QByteArray m_part;
};

/// Copies what `base` lacks of the snapshot into an empty local folder, as a version is laid out.
[[nodiscard]] Result<void> stageChanges(const Snapshot &snapshot, const CodeManifest &base, const QString &folder);

} // namespace gpuperch
