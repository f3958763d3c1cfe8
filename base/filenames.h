#pragma once

#include <QString>

namespace gpuperch {

/// Decodes a file name. Bytes that are not UTF-8 become private characters, which bytesOfFileName() turns back.
[[nodiscard]] QString fileNameFrom(const QByteArray &bytes);
[[nodiscard]] QByteArray bytesOfFileName(const QString &name);
/// Returns the name for display, with bytes that are not UTF-8 written as \xe9.
[[nodiscard]] QString shownFileName(const QString &name);

} // namespace gpuperch
