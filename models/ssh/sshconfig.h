#pragma once

#include "base/result.h"
#include "models/domain/job.h"

#include <QUrl>

namespace gpuperch {

// What OpenSSH, and so VS Code, needs to reach a job.

struct SshTarget
{
    JobRef job;
    QString kubeconfig; ///< As given with --kubeconfig; empty for the usual ones.
    /// Its host differs from that of a job with the same name elsewhere, to which an editor must never reconnect.
    bool hasOwnHost = false;

    [[nodiscard]] QString host() const;
};

/// Returns the block for the target's host. It names the cluster in full, so it does not depend on the current context.
[[nodiscard]] Result<QString> sshConfigFor(const SshTarget &target);

/// Returns the path of the user's own OpenSSH configuration.
[[nodiscard]] QString userSshConfigPath();
/// Returns the line with which that file reads the blocks that saveSshConfig() has written.
[[nodiscard]] QString sshIncludeLine();
[[nodiscard]] bool hasSshInclude();
/// Writes the target's block among gpuperch's own files and, unless hasSshInclude(), puts that line at the top of the
/// user's configuration.
[[nodiscard]] Result<void> saveSshConfig(const SshTarget &target);

/// Returns the address at which VS Code opens a folder of the target.
[[nodiscard]] QUrl vsCodeUrl(const SshTarget &target, const QString &folder);

} // namespace gpuperch
