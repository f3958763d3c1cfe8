#include "platform/terminal.h"

#include <QSocketNotifier>
#include <Qt>

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <array>

namespace gpuperch {
namespace {

std::optional<termios> usualTerminalMode;

} // namespace

struct StandardInput::Reader
{
    QSocketNotifier *notifier = nullptr;
    bool hasEnded = false;
};

StandardInput::StandardInput(QObject *parent, bool isRaw) : QObject(parent), m_reader(std::make_unique<Reader>())
{
    m_reader->notifier = new QSocketNotifier(STDIN_FILENO, QSocketNotifier::Read, this);
    if (termios mode{}; isRaw && tcgetattr(STDIN_FILENO, &mode) == 0) {
        usualTerminalMode = mode;
        cfmakeraw(&mode);
        tcsetattr(STDIN_FILENO, TCSANOW, &mode);
    }
    connect(m_reader->notifier, &QSocketNotifier::activated, this, [this] {
        std::array<char, 32 * 1024> buffer{};
        const ssize_t size = read(STDIN_FILENO, buffer.data(), buffer.size());
        m_reader->hasEnded = size <= 0;
        setPaused(false);
        if (size > 0)
            emit typed(QByteArray(buffer.data(), size));
        else
            emit ended();
    });
}

StandardInput::~StandardInput()
{
    if (const std::optional<termios> mode = std::exchange(usualTerminalMode, std::nullopt))
        tcsetattr(STDIN_FILENO, TCSANOW, &*mode);
}

void StandardInput::setPaused(bool isPaused)
{
    m_reader->notifier->setEnabled(!isPaused && !m_reader->hasEnded);
}

QSize StandardInput::terminalSize()
{
    winsize size{};
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? QSize(size.ws_col, size.ws_row) : QSize();
}

void guardStandardStreams()
{
    for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(descriptor, F_GETFD) < 0)
            std::ignore = open("/dev/null", O_RDONLY);
    }
}

std::optional<QString> writeToStandardOutput(const QByteArray &bytes)
{
    for (QByteArrayView rest = bytes; !rest.isEmpty();) {
        const ssize_t written = write(STDOUT_FILENO, rest.data(), static_cast<size_t>(rest.size()));
        if (written >= 0)
            rest = rest.sliced(written);
        else if (pollfd output{STDOUT_FILENO, POLLOUT, 0}; errno == EAGAIN)
            poll(&output, 1, -1);
        else if (errno != EINTR)
            return qt_error_string();
    }
    return std::nullopt;
}

std::optional<QString> closeStandardOutput()
{
    return close(STDOUT_FILENO) == 0 ? std::nullopt : std::optional(qt_error_string());
}

bool inputIsTerminal()
{
    return isatty(STDIN_FILENO) == 1;
}

bool outputGoesToTerminal()
{
    return isatty(STDOUT_FILENO) == 1;
}

bool errorsGoToTerminal()
{
    return isatty(STDERR_FILENO) == 1;
}

} // namespace gpuperch
