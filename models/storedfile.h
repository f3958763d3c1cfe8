#pragma once

#include "models/result.h"

#include <QJsonObject>

class QSaveFile;

namespace gpuperch {

/// A JSON file of the user's data, as it was found (docs/formats.md).
struct StoredFile
{
    enum State {
        Absent,  ///< Or not to be opened.
        Damaged, ///< No JSON object, or one without a version.
        Later,   ///< Of a format that only a later release reads.
        Current,
    };

    State state = Absent;
    QJsonObject object; ///< Empty unless it is current.
};

[[nodiscard]] StoredFile readStoredFile(const QString &path, int version, QLatin1StringView versionKey = "version"_L1);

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

/// All or nothing, and readable by its owner alone. The error's detail is the system's reason.
[[nodiscard]] Result<void> writeStoredFile(const QString &path, const QJsonObject &object);

/// Renames a damaged file to a name that nothing reads or writes. Gives a sentence that tells the user so.
[[nodiscard]] Result<QString> setAside(const QString &path);

} // namespace gpuperch
