#include "platform/terminal.h"
#include "platform/windows/handle.h"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <cstdio>

namespace gpuperch {
namespace {

bool isConsole(DWORD stream)
{
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(stream), &mode);
}

/// Has the console take UTF-8 and escape sequences, and leaves it to the shell as it was.
class ConsoleSettings
{
public:
    ConsoleSettings()
    {
        if (!m_screen || !GetConsoleMode(m_screen.get(), &m_usualMode))
            return;
        m_usualCodePage = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
        SetConsoleMode(m_screen.get(), m_usualMode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    ~ConsoleSettings()
    {
        if (m_usualCodePage == 0)
            return;
        SetConsoleMode(m_screen.get(), m_usualMode);
        SetConsoleOutputCP(m_usualCodePage);
    }
    Q_DISABLE_COPY_MOVE(ConsoleSettings)

private:
    const windows::Handle m_screen{CreateFileW(L"CONOUT$", GENERIC_READ | GENERIC_WRITE,
                                               FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr, OPEN_EXISTING, 0, nullptr)};
    DWORD m_usualMode = 0;
    UINT m_usualCodePage = 0;
};

} // namespace

// Windows gives a missing stream's place to no other file, so writing to it fails already. What needs guarding is the
// bytes, since the C library would change line ends and stop at Ctrl+Z.
void guardStandardStreams()
{
    for (FILE *stream : {stdin, stdout, stderr}) {
        if (const int descriptor = _fileno(stream); descriptor >= 0)
            _setmode(descriptor, _O_BINARY);
    }
    static const ConsoleSettings settings;
}

std::optional<QString> writeToStandardOutput(const QByteArray &bytes)
{
    constexpr qsizetype maxBytesAtOnce = 1024 * 1024;
    for (QByteArrayView rest = bytes; !rest.isEmpty();) {
        const auto size = static_cast<DWORD>(std::min(rest.size(), maxBytesAtOnce));
        DWORD written = 0;
        if (!WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), rest.data(), size, &written, nullptr))
            return qt_error_string();
        // A pipe that does not block takes nothing while it is full, and there is no way to wait for room.
        if (written == 0)
            Sleep(1);
        rest = rest.sliced(written);
    }
    return std::nullopt;
}

// Closing reports no failed write on Windows, and flushing does.
std::optional<QString> closeStandardOutput()
{
    const HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
    if (GetFileType(output) == FILE_TYPE_DISK && !FlushFileBuffers(output))
        return qt_error_string();
    return std::nullopt;
}

bool inputIsTerminal()
{
    return isConsole(STD_INPUT_HANDLE);
}

bool outputGoesToTerminal()
{
    return isConsole(STD_OUTPUT_HANDLE);
}

bool errorsGoToTerminal()
{
    return isConsole(STD_ERROR_HANDLE);
}

} // namespace gpuperch
