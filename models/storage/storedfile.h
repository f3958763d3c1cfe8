#pragma once

#include "base/json.h"
#include "base/result.h"
#include "base/storedformat.h"

namespace gpuperch {

/// A JSON file of the user's data, as it was found (docs/formats.md).
struct StoredFile
{
    enum State {
        Absent,  ///< Missing, or cannot be opened.
        Damaged, ///< No JSON object, or one without a version.
        Later,   ///< Of a format that only a later release reads.
        Current,
    };

    State state = Absent;
    Json object; ///< Null unless the file is current. It is in today's format, without the version.
};

/// Reads a file. One of an earlier version is migrated as it is read, and stays unchanged on the disk.
[[nodiscard]] StoredFile readStoredFile(const QString &path, const JsonFormat &format);

/// Adds the format's version, and writes all or nothing, readable by the file's owner alone. The error's detail is the
/// system's reason.
[[nodiscard]] Result<void> writeStoredFile(const QString &path, const JsonFormat &format, const Json &object);

/// Renames a damaged file to a name that nothing reads or writes. Returns a sentence that tells the user so.
[[nodiscard]] Result<QString> setAside(const QString &path);

} // namespace gpuperch
