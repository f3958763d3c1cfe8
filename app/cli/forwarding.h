#pragma once

#include "app/cli/invocation.h"

// Foreground port forwards. They print what they wait for to standard error, and their address to standard output.

namespace gpuperch::cli {

struct PortPair
{
    quint16 local = 0;
    quint16 remote = 0;
};

[[nodiscard]] Result<quint16> portFrom(const QString &text);
[[nodiscard]] Result<Connection> connectForForwards(Invocation &invocation);

/// Starts a forward for each pair. `stop` receives whatever ends them, and `onReady` runs when each first works.
void forwardPorts(Forwards &forwards, const JobRef &job, const QList<PortPair> &pairs, QObject *owner,
                  const Callback<void> &stop, const std::function<void()> &onReady = {});
void forwardBoard(Forwards &forwards, const JobRef &board, quint16 localPort, QObject *owner,
                  const Callback<void> &stop);

} // namespace gpuperch::cli
