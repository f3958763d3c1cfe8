#pragma once

#include "platform/windows/handle.h"

#include <QFile>

#include <string>

// Opening files by the paths of the rest of the program, which are in UTF-8 with slashes, such as C:/runs/a or
// //server/share/a.

namespace gpuperch::windows {

inline constexpr DWORD sharedWithAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
// A file's times are in ticks since 1601.
inline constexpr qint64 ticksPerSecond = 10'000'000;
inline constexpr qint64 secondsFrom1601To1970 = 11'644'473'600;

/// Returns the absolute path in the form that starts with `\\?\`, which may be longer than 260 characters.
[[nodiscard]] std::wstring widePath(const QByteArray &path);
/// Returns a path that Windows gave in the program's form.
[[nodiscard]] QByteArray narrowPath(QString path);

/// Opens a file or a folder that exists. A link is opened itself, unless `flags` is 0.
[[nodiscard]] Handle openExisting(const QByteArray &path, DWORD access, DWORD flags = FILE_FLAG_OPEN_REPARSE_POINT,
                                  DWORD sharing = sharedWithAll);

/// Hands the handle to the C library, and returns its descriptor there or -1.
[[nodiscard]] int descriptorFor(Handle &&handle);
/// Opens `file` without a buffer on the handle, which it then owns.
[[nodiscard]] bool openOn(QFile &file, Handle &&handle, QIODevice::OpenMode mode);
[[nodiscard]] HANDLE handleOf(const QFileDevice &file);

} // namespace gpuperch::windows
