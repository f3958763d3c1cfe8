#pragma once

#include <QString>

namespace gpuperch {

/// File names are bytes. Those that are not UTF-8 become private characters, from which the bytes come back.
[[nodiscard]] QString fileNameFrom(const QByteArray &bytes);
[[nodiscard]] QByteArray bytesOfFileName(const QString &name);
/// With such bytes written as \xe9.
[[nodiscard]] QString shownFileName(const QString &name);

} // namespace gpuperch
