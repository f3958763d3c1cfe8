#include "app/platform.h"

#include <QFile>
#include <QLoggingCategory>
#include <QSocketNotifier>

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace gpuperch {
namespace {

// A handler may do next to nothing, so it writes to a pipe that the event loop reads.
std::array<int, 2> interruptPipe{-1, -1};

void handleInterruptsWith(void (*handler)(int))
{
    for (const int number : {SIGINT, SIGTERM})
        std::signal(number, handler);
}

} // namespace

Interrupts::Interrupts()
{
    if (pipe2(interruptPipe.data(), O_CLOEXEC | O_NONBLOCK) != 0)
        return;
    auto *notifier = new QSocketNotifier(interruptPipe[0], QSocketNotifier::Read, this);
    connect(notifier, &QSocketNotifier::activated, this, [this] {
        if (char byte = 0; read(interruptPipe[0], &byte, 1) == 1)
            emit interrupted();
    });
    handleInterruptsWith([](int) { [[maybe_unused]] const ssize_t written = write(interruptPipe[1], "!", 1); });
}

Interrupts::~Interrupts()
{
    handleInterruptsWith(SIG_DFL);
    qDeleteAll(findChildren<QSocketNotifier *>());
    for (int &descriptor : interruptPipe)
        close(std::exchange(descriptor, -1));
}

bool hasDisplay()
{
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               [](const char *name) { return !qEnvironmentVariableIsEmpty(name); });
}

Error replaceProcess(const QString &program, const QStringList &arguments)
{
    QByteArrayList words{QFile::encodeName(program)};
    for (const QString &argument : arguments)
        words.append(argument.toLocal8Bit());
    std::vector<char *> pointers;
    for (QByteArray &word : words)
        pointers.push_back(word.data());
    pointers.push_back(nullptr);
    execv(pointers.front(), pointers.data());
    return {Error::NotFound, Tr::tr("Cannot start %1. Build or install gpuperch again.").arg(program),
            qt_error_string()};
}

void prepareForWebEngine()
{
    QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
    QLoggingCategory::setFilterRules(u"qt.webenginecontext.info=false"_s);
    // Chromium refuses to run as root with its sandbox. Everybody else keeps it.
    if (geteuid() == 0)
        qputenv("QTWEBENGINE_DISABLE_SANDBOX", "1");
}

} // namespace gpuperch
