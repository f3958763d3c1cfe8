#pragma once

#include "models/result.h"

// Drives packaging/demo/cluster, which does all the work.

namespace gpuperch::demo {

inline constexpr auto contextName = "gpuperch-demo"_L1;

/// The path of the running demo's kubeconfig, or nothing. Blocks for a few milliseconds.
[[nodiscard]] QString runningKubeconfig();

using ProgressHandler = std::function<void(const QString &)>;
/// Gives the kubeconfig's path. Destroying `owner` first stops the start-up cleanly.
void start(QObject *owner, const ProgressHandler &onProgress, const Callback<QString> &done);
void stop(QObject *owner, const ProgressHandler &onProgress, const Callback<QString> &done);

} // namespace gpuperch::demo
