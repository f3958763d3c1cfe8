#pragma once

#include "base/result.h"

// Drives packaging/demo/cluster, which does all the work.

namespace gpuperch::demo {

/// Returns the path of the running demo's kubeconfig, or an empty string. Blocks for a few milliseconds.
[[nodiscard]] QString runningKubeconfig();

using ProgressHandler = std::function<void(const QString &)>;
/// Runs the demo script. `done` receives the kubeconfig's path if the cluster is then running. Destroying `owner`
/// before that stops a start-up cleanly.
void run(const QStringList &arguments, QObject *owner, const ProgressHandler &onProgress,
         const Callback<QString> &done);

} // namespace gpuperch::demo
