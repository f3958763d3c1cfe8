#pragma once

#include "base/result.h"

class QSaveFile;

namespace gpuperch {

// Writing a file so that it is replaced whole or not at all.

/// Use this in place of write(), which does not treat a short write as an error. A failure shows in the file's error().
void writeWhole(QSaveFile &file, QByteArrayView bytes);
/// Use this in place of QSaveFile::commit(), which in Qt 6.4 overlooks a failure to write the last bytes, and then puts
/// a short file in the good one's place. The error's detail is the system's reason.
[[nodiscard]] Result<void> commitWhole(QSaveFile &file);
/// Opens `file` for writing. Fails if its path is a device or a pipe, which committing would replace.
[[nodiscard]] Result<void> openReplacement(QSaveFile &file);
/// Replaces the file's contents completely or not at all. The file keeps its permissions.
[[nodiscard]] Result<void> replaceFile(const QString &path, const QByteArray &bytes);
/// Writes a file that only its owner can read, completely or not at all. Creates its folder if needed.
[[nodiscard]] Result<void> writePrivateFile(const QString &path, const QByteArray &bytes);

} // namespace gpuperch
