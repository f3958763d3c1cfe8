#include "platform/terminal.h"

#include <QSemaphore>
#include <QStringEncoder>
#include <QThread>

#include <windows.h>

#include <array>

namespace gpuperch {

/// Windows cannot wait for a pipe or a file to be readable, so a thread makes one blocking read for each request.
struct StandardInput::Reader
{
    /// Returns nothing at the end.
    QByteArray readStream() const
    {
        std::array<char, 32 * 1024> buffer{};
        DWORD size = 0;
        // A pipe passes on even a write of no bytes, and ends with an error.
        do {
            if (!ReadFile(input, buffer.data(), buffer.size(), &size, nullptr))
                return {};
        } while (size == 0 && GetFileType(input) == FILE_TYPE_PIPE);
        return {buffer.data(), static_cast<qsizetype>(size)};
    }

    /// Returns nothing at the end. Only as UTF-16 does a console give every character.
    QByteArray readConsole(bool isRaw)
    {
        QByteArray bytes;
        // Half of a surrogate pair gives no bytes yet.
        while (bytes.isEmpty()) {
            std::array<char16_t, 4096> buffer{};
            DWORD size = 0;
            if (!ReadConsoleW(input, buffer.data(), buffer.size(), &size, nullptr) || size == 0)
                return {};
            bytes = encoder(QStringView(buffer.data(), static_cast<qsizetype>(size)));
        }
        if (isRaw)
            return bytes;
        constexpr char controlZ = '\x1a';
        return bytes.startsWith(controlZ) ? QByteArray() : bytes.replace("\r\n", "\n");
    }

    const HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    QSemaphore requests;
    // The reading thread's.
    QStringEncoder encoder{QStringEncoder::Utf8};
    // The main thread's.
    std::unique_ptr<QThread> thread;
    std::optional<DWORD> usualMode;
    bool isReading = false;
    bool isPaused = false;
    bool hasEnded = false;
};

StandardInput::StandardInput(QObject *parent, bool isRaw) : QObject(parent), m_reader(std::make_unique<Reader>())
{
    DWORD mode = 0;
    const bool isConsole = GetConsoleMode(m_reader->input, &mode);
    if (isConsole && isRaw) {
        m_reader->usualMode = mode;
        constexpr DWORD editing = ENABLE_LINE_INPUT | ENABLE_ECHO_INPUT | ENABLE_PROCESSED_INPUT;
        SetConsoleMode(m_reader->input, (mode & ~editing) | ENABLE_VIRTUAL_TERMINAL_INPUT);
    }
    const auto deliver = [this](const QByteArray &bytes) {
        m_reader->isReading = false;
        m_reader->hasEnded = bytes.isEmpty();
        setPaused(m_reader->isPaused);
        if (bytes.isEmpty())
            emit ended();
        else
            emit typed(bytes);
    };
    m_reader->thread.reset(QThread::create([this, deliver, isConsole, isRaw] {
        for (;;) {
            m_reader->requests.acquire();
            if (QThread::currentThread()->isInterruptionRequested())
                return;
            const QByteArray bytes = isConsole ? m_reader->readConsole(isRaw) : m_reader->readStream();
            QMetaObject::invokeMethod(this, [deliver, bytes] { deliver(bytes); }, Qt::QueuedConnection);
        }
    }));
    m_reader->thread->start();
    setPaused(false);
}

StandardInput::~StandardInput()
{
    m_reader->thread->requestInterruption();
    m_reader->requests.release();
    // A read that has yet to begin cannot be cancelled, so once may not be enough.
    do {
        CancelIoEx(m_reader->input, nullptr);
    } while (!m_reader->thread->wait(10));
    if (m_reader->usualMode)
        SetConsoleMode(m_reader->input, *m_reader->usualMode);
}

void StandardInput::setPaused(bool isPaused)
{
    m_reader->isPaused = isPaused;
    if (!isPaused && !m_reader->hasEnded && !std::exchange(m_reader->isReading, true))
        m_reader->requests.release();
}

QSize StandardInput::terminalSize()
{
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    if (!GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &screen))
        return {};
    return {screen.srWindow.Right - screen.srWindow.Left + 1, screen.srWindow.Bottom - screen.srWindow.Top + 1};
}

} // namespace gpuperch
