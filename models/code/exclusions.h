#pragma once

#include "base/filetree.h"

namespace gpuperch {

/// Why a part of a folder is not sent.
enum class Exclusion { None, GitIgnore, OwnIgnore, Repository, Environment, Cache, Secret, Curves, Special };

/// Returns what gpuperch leaves out of any folder by itself. It may look into the file or folder, whose full path is
/// `path`.
[[nodiscard]] Exclusion builtInExclusionOf(const QByteArray &path, const FileEntry &entry);
/// Returns a few words, such as "a virtual environment".
[[nodiscard]] QString textOf(Exclusion exclusion);

} // namespace gpuperch
