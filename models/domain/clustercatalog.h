#pragma once

#include "base/result.h"

#include <QStringList>

#include <memory>

namespace gpuperch {

class Cluster;
class LoginActivity;

struct ClusterListing
{
    QStringList names;
    QString current; ///< Empty when nothing says which one to use.
};

enum class DemoStart {
    AsItIs,
    Afresh, ///< Without its users' jobs and files.
};

inline constexpr auto demoContext = "gpuperch-demo"_L1;

/// Returns a context's name as the window shows it. Of a name that is made of addresses, the hosts should be what fits.
[[nodiscard]] inline QString clusterTitleOf(QString context)
{
    return context.remove("http://"_L1).remove("https://"_L1);
}

/// The clusters that this user can choose from.
class ClusterCatalog
{
public:
    virtual ~ClusterCatalog() = default;

    /// Reads the user's configuration afresh.
    [[nodiscard]] virtual Result<ClusterListing> list() = 0;
    /// Checks the entry without connecting.
    [[nodiscard]] virtual Result<std::shared_ptr<Cluster>> open(const QString &name) = 0;
    /// Returns the name by which open() finds a cluster that is in no kubeconfig, from its web address as typed.
    [[nodiscard]] virtual Result<QString> nameOfAddress(const QString &typed) const = 0;
    /// From now on, reads this file instead of the usual ones; an empty path goes back to those.
    virtual void useFile(const QString &path) = 0;
    /// Calls `onChange` soon after each change to the configuration. Open clusters follow such changes by themselves.
    virtual void watch(QObject *owner, std::function<void()> onChange) = 0;
    /// Returns whether the user has asked that nothing be changed in any cluster.
    [[nodiscard]] virtual bool isReadOnly() const = 0;
    [[nodiscard]] virtual LoginActivity &loginActivity() = 0;
    /// Starts the demo cluster, or finds it running, and reports its name.
    virtual void startDemo(DemoStart start, QObject *owner, std::function<void(const QString &)> onProgress,
                           Callback<QString> done) = 0;
};

} // namespace gpuperch
