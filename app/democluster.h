#pragma once

#include "base/result.h"

// Drives packaging/demo/cluster, which does all the work.

namespace gpuperch::demo {

/// The path of the running demo's kubeconfig, or nothing. Blocks for a few milliseconds.
[[nodiscard]] QString runningKubeconfig();

using ProgressHandler = std::function<void(const QString &)>;
/// Gives the kubeconfig's path, if the cluster then runs. Destroying `owner` first stops a start-up cleanly.
void run(const QStringList &arguments, QObject *owner, const ProgressHandler &onProgress,
         const Callback<QString> &done);

} // namespace gpuperch::demo
