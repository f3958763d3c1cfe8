#pragma once

#include "app/cli/invocation.h"

namespace gpuperch::cli {

struct Command
{
    QString name;
    QString usage; ///< What follows the name.
    QString summary;
    QList<QCommandLineOption> options;
    Result<void> (*run)(Invocation &) = nullptr;
    bool takesWords = false; ///< After "--".
};

[[nodiscard]] Command demoCommand();
[[nodiscard]] Command listCommand();
[[nodiscard]] Command describeCommand();
[[nodiscard]] Command submitCommand();
[[nodiscard]] Command deleteCommand();
[[nodiscard]] Command tensorboardCommand();
[[nodiscard]] Command portForwardCommand();

/// An empty namespace lists them all.
[[nodiscard]] Result<void> printJobs(Invocation &invocation, Cluster &cluster, const QString &nameSpace);
/// Becomes the desktop program; returns only on failure.
[[nodiscard]] Result<void> openWindow(const GlobalOptions &options);

} // namespace gpuperch::cli
