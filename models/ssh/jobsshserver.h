#pragma once

#include "models/domain/cluster.h"

namespace gpuperch {

/// Returns the command that runs `line` as an SSH server would, in the job's best shell. An empty line starts that
/// shell.
[[nodiscard]] QStringList shellCommandFor(const QString &line);

/// Serves one SSH connection to a job, on a socket that it takes over. Sessions become commands in the job's container,
/// tunnels become port forwards, and SFTP needs only `sh` and the core utilities there. `cluster` must have pod access.
/// `done` is called when the client has gone.
void serveSsh(Cluster &cluster, const Job &job, qintptr descriptor, QObject *owner, const Callback<void> &done);

} // namespace gpuperch
