#pragma once

#include "models/clustercatalog.h"
#include "net/networkthread.h"

namespace gpuperch {

/// The contexts of the user's kubeconfig, and the demo while it runs. It must outlive the clusters that it opens.
class Catalog final : public ClusterCatalog
{
public:
    enum class DemoListing {
        Always,
        WhenAlone, ///< Saves looking for the demo on every command.
    };

    Catalog(QString kubeconfig, bool readOnly, DemoListing demoListing);

    Result<ClusterListing> list() override;
    Result<std::shared_ptr<Cluster>> open(const QString &name) override;
    void useFile(const QString &path) override;
    void startDemo(QObject *owner, std::function<void(const QString &)> onProgress, Callback<QString> done) override;

private:
    net::NetworkThread m_network;
    QString m_kubeconfig;
    const bool m_readOnly;
    const DemoListing m_demoListing;
};

} // namespace gpuperch
