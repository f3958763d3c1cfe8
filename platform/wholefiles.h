#pragma once

#include "base/result.h"

class QSaveFile;

namespace gpuperch {

// Writing a file so that it is replaced whole or not at all.

/// Use this in place of write(), which takes a short write for no error. A failure shows in the file's error().
void writeWhole(QSaveFile &file, QByteArrayView bytes);
/// Use this in place of QSaveFile::commit(), which in Qt 6.4 overlooks a failure to write the last bytes, and then puts
/// a short file in the good one's place. The error's detail is the system's reason.
[[nodiscard]] Result<void> commitWhole(QSaveFile &file);
/// Opens it for writing, unless a device or a pipe is at its path, which committing would replace.
[[nodiscard]] Result<void> openReplacement(QSaveFile &file);
/// All or nothing. The file keeps its permissions.
[[nodiscard]] Result<void> replaceFile(const QString &path, const QByteArray &bytes);
/// Likewise, but readable by its owner alone, in a folder that is made if need be.
[[nodiscard]] Result<void> writePrivateFile(const QString &path, const QByteArray &bytes);

} // namespace gpuperch
