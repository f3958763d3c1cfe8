#pragma once

#include <QByteArray>

#include <windows.h>

namespace gpuperch::windows {

// Each returns the bytes of a security identifier, or nothing if the system does not tell.
[[nodiscard]] QByteArray userOf(HANDLE process);
[[nodiscard]] QByteArray primaryGroupOf(HANDLE process);

/// Returns an identifier's last number, which tells the accounts of one computer or domain apart. Without one, it
/// returns the ID of Linux's "nobody", since 0 would be root in a job.
[[nodiscard]] uint relativeIdOf(QByteArray identifier);

} // namespace gpuperch::windows
