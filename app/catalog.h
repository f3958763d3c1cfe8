#pragma once

#include "app/backends.h"
#include "models/domain/clustercatalog.h"
#include "models/domain/loginactivity.h"
#include "net/networkthread.h"

namespace gpuperch {

/// Lists and opens the contexts of the user's kubeconfig, and the demo while it runs. It is used on the main thread,
/// and must outlive the clusters that it opens.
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
    [[nodiscard]] Result<QString> nameOfAddress(const QString &typed) const override;
    void useFile(const QString &path) override;
    void watch(QObject *owner, std::function<void()> onChange) override;
    [[nodiscard]] bool isReadOnly() const override { return m_resources.readOnly; }
    LoginActivity &loginActivity() override { return m_loginActivity; }
    [[nodiscard]] net::NetworkThread &network() { return m_network; }
    void startDemo(DemoStart start, QObject *owner, std::function<void(const QString &)> onProgress,
                   Callback<QString> done) override;

private:
    net::NetworkThread m_network;
    LoginActivity m_loginActivity;
    BackendResources m_resources;
    const DemoListing m_demoListing;
};

} // namespace gpuperch
