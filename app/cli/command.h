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
[[nodiscard]] Command shareCommand();
[[nodiscard]] Command portForwardCommand();
[[nodiscard]] Command copyCommand();

/// By namespace and name.
[[nodiscard]] Result<QList<JobPtr>> loadJobs(Invocation &invocation, Cluster &cluster, const QString &nameSpace);

/// An empty namespace lists them all.
[[nodiscard]] Result<void> printJobs(Invocation &invocation, Cluster &cluster, const QString &nameSpace);
/// Becomes the desktop program; returns only on failure.
[[nodiscard]] Result<void> openWindow(const GlobalOptions &options);

/// Starts something for one name, and says which object that is.
using NamedAction = std::function<CreatedObject(const QString &name, QObject *owner, const Callback<void> &done)>;
/// Tries every name, reports each failure, and prints the rest with `verb`.
[[nodiscard]] Result<void> forEachName(Invocation &invocation, const QStringList &names, const QString &verb,
                                       const NamedAction &act);

} // namespace gpuperch::cli
