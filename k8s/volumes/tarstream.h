#pragma once

#include "models/volumes/filesession.h"

// Folders as tar streams. These block, and `advance` is told of each piece of a file's contents.

namespace gpuperch::k8s {

using Advance = std::function<void(qint64 bytes)>;

/// Packs the file or folder `source` under the name `name`. `write` returns false to give up.
[[nodiscard]] Result<TransferReport> packTar(const QString &source, const QString &name,
                                             const std::function<bool(const QByteArray &)> &write,
                                             const Advance &advance);

/// Unpacks files and folders into `folder`, and nothing that is or would pass through a link. `read` gives nothing
/// at the end.
[[nodiscard]] Result<TransferReport> unpackTar(const QString &folder, const std::function<QByteArray()> &read,
                                               const Advance &advance);

/// The bytes that packTar() would advance by.
[[nodiscard]] qint64 sizeOfTree(const QString &source);

[[nodiscard]] tl::unexpected<Error> cannotWrite(const QString &path, const QString &cause);

} // namespace gpuperch::k8s
