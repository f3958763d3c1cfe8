#include "platform/interrupts.h"

#include "platform/posix/variants.h"

#include <QSocketNotifier>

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
    if (!posix::openPipe(interruptPipe))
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

} // namespace gpuperch
