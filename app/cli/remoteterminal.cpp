#include "app/cli/remoteterminal.h"

#include "app/cli/output.h"
#include "platform/terminal.h"

#include <QTimer>

namespace gpuperch::cli {

using namespace std::chrono_literals;

namespace {

void passInput(RemoteProcess *process, Execution::Input input)
{
    const bool isTerminal = input == Execution::Input::Terminal;
    auto *keyboard = new StandardInput(process, isTerminal);
    QObject::connect(keyboard, &StandardInput::typed, process, [=](const QByteArray &bytes) {
        process->write(bytes);
        keyboard->setPaused(process->isCongested());
    });
    // On a terminal, the end of input is a key.
    QObject::connect(keyboard, &StandardInput::ended, process,
                     [=] { isTerminal ? process->write("\x04") : process->closeInput(); });
    auto *ticks = new QTimer(process);
    const auto catchUp = [=, told = QSize()]() mutable {
        keyboard->setPaused(process->isCongested());
        if (const QSize size = StandardInput::terminalSize(); isTerminal && std::exchange(told, size) != size)
            process->resize(size);
    };
    ticks->callOnTimeout(catchUp);
    ticks->start(isTerminal ? 50ms : 5ms);
}

} // namespace

void joinStreams(RemoteProcess *process, Execution::Input input)
{
    if (input != Execution::Input::None)
        QObject::connect(process, &RemoteProcess::started, process, [=] { passInput(process, input); });
    QObject::connect(process, &RemoteProcess::output, process, printRaw);
    QObject::connect(process, &RemoteProcess::errorOutput, process, printRawError);
}

} // namespace gpuperch::cli
