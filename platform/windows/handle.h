#pragma once

#include <QtGlobal>

#include <windows.h>

#include <utility>

namespace gpuperch::windows {

/// Owns a kernel handle. Closing it leaves the thread's last error as it was.
class Handle
{
public:
    /// Takes either of the two values by which Windows reports a failure.
    explicit Handle(HANDLE handle) : m_handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle) {}
    ~Handle()
    {
        const DWORD error = GetLastError();
        if (m_handle)
            CloseHandle(m_handle);
        SetLastError(error);
    }
    Q_DISABLE_COPY_MOVE(Handle)

    explicit operator bool() const { return m_handle != nullptr; }
    [[nodiscard]] HANDLE get() const { return m_handle; }
    HANDLE release() { return std::exchange(m_handle, nullptr); }

private:
    HANDLE m_handle;
};

} // namespace gpuperch::windows
