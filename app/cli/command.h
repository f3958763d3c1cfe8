#pragma once

#include "app/cli/invocation.h"
#include "models/formats/flags/projectfile.h"

namespace gpuperch::cli {

struct Command
{
    QString name;
    QString usage; ///< What follows the name in the usage line.
    QString summary;
    QList<QCommandLineOption> options;
    Result<void> (*run)(Invocation &) = nullptr;
    bool takesWords = false; ///< Whether it accepts arguments after "--".
    bool takesJobFlags = false;
    /// If set, adds defaults to the words that were typed, which the parser has read.
    Result<RunWords> (*withDefaults)(const QCommandLineParser &, const RunWords &) = nullptr;
    bool takesContexts = false; ///< Whether it accepts --contexts and --all-contexts. See forSeveralClusters().
};

[[nodiscard]] Command demoCommand();
[[nodiscard]] Command listCommand();
[[nodiscard]] Command describeCommand();
[[nodiscard]] Command submitCommand();
[[nodiscard]] Command cloneCommand();
[[nodiscard]] Command templateCommand();
[[nodiscard]] Command suspendCommand();
[[nodiscard]] Command stopCommand();
[[nodiscard]] Command resumeCommand();
[[nodiscard]] Command deleteCommand();
[[nodiscard]] Command logsCommand();
[[nodiscard]] Command eventsCommand();
[[nodiscard]] Command manifestCommand();
[[nodiscard]] Command historyCommand();
[[nodiscard]] Command execCommand();
[[nodiscard]] Command bashCommand();
[[nodiscard]] Command connectCommand();
[[nodiscard]] Command gpusCommand();
[[nodiscard]] Command queuesCommand();
[[nodiscard]] Command quotaCommand();
[[nodiscard]] Command nodesCommand();
[[nodiscard]] Command usageCommand();
[[nodiscard]] Command monitorCommand();
[[nodiscard]] Command wallCommand();
[[nodiscard]] Command tensorboardCommand();
[[nodiscard]] Command shareCommand();
[[nodiscard]] Command portForwardCommand();
[[nodiscard]] Command copyCommand();
[[nodiscard]] Command classCommand();
[[nodiscard]] Command doctorCommand();
[[nodiscard]] Command runCommand();
[[nodiscard]] Command waitCommand();
[[nodiscard]] Command resultsCommand();
[[nodiscard]] Command metricsCommand();
[[nodiscard]] Command diffCommand();
[[nodiscard]] Command lsCommand();
[[nodiscard]] Command rmCommand();
[[nodiscard]] Command sshCommand();
[[nodiscard]] Command sshConfigCommand();

/// Returns `command` with the options for several clusters. Its `run` must use askEachCluster().
[[nodiscard]] Command forSeveralClusters(Command command);
/// Returns the -A option with the given help text.
[[nodiscard]] QCommandLineOption allOption(const QString &help);

/// Loads the jobs, sorted by namespace and name.
[[nodiscard]] Result<QList<JobPtr>> loadJobs(Invocation &invocation, Cluster &cluster, const QString &nameSpace);

/// Returns `names` with each "sweep/NAME" replaced by the names of that sweep's runs.
[[nodiscard]] Result<QStringList> withSweepsExpanded(Invocation &invocation, const Connection &connection,
                                                     const QStringList &names);
[[nodiscard]] Result<SiteDefaults> loadSiteDefaults(Invocation &invocation);
[[nodiscard]] Result<void> printJobs(Invocation &invocation, const Connection &connection);
/// Replaces this process with the desktop program. Returns only on failure.
[[nodiscard]] Result<void> openWindow(const GlobalOptions &options, QStringList arguments = {});

/// Acts on one name, and passes the affected object to `done`.
using NamedAction = std::function<void(const QString &name, QObject *owner, const Callback<CreatedObject> &done)>;
[[nodiscard]] Callback<void> giving(const CreatedObject &object, const Callback<CreatedObject> &done);
/// Tries every name, reports each failure, and prints the rest with `verb`.
[[nodiscard]] Result<void> forEachName(Invocation &invocation, const QStringList &names, const QString &verb,
                                       const NamedAction &act);

} // namespace gpuperch::cli
