#include "app/catalog.h"

#include "app/democluster.h"
#include "k8s/config/filewatch.h"
#include "k8s/config/kubeconfig.h"

namespace gpuperch {

using k8s::Kubeconfig;

Catalog::Catalog(QString kubeconfig, bool readOnly, DemoListing demoListing)
    : m_resources{m_network, m_loginActivity, std::move(kubeconfig), readOnly}, m_demoListing(demoListing)
{
}

Result<ClusterListing> Catalog::list()
{
    return Kubeconfig::load(m_resources.kubeconfig).map([this](const Kubeconfig &config) {
        ClusterListing listing{config.contexts.keys(), config.currentContext};
        // Somebody who named a file, or has one, must never end up on the demo without asking for it.
        const bool hasNoKubeconfig =
            m_resources.kubeconfig.isEmpty() && config.contexts.isEmpty() && config.currentContext.isEmpty();
        if ((hasNoKubeconfig || m_demoListing == DemoListing::Always) && !listing.names.contains(demoContext)
            && !demo::runningKubeconfig().isEmpty()) {
            listing.names.append(demoContext);
            if (hasNoKubeconfig)
                listing.current = demoContext;
        }
        return listing;
    });
}

Result<std::shared_ptr<Cluster>> Catalog::open(const QString &name)
{
    return backendOf(name).open(name, m_resources);
}

Result<QString> Catalog::nameOfAddress(const QString &typed) const
{
    Result<QString> name;
    for (const Backend &backend : backends()) {
        if (!backend.contextOfAddress)
            continue;
        name = backend.contextOfAddress(typed);
        if (name)
            break;
    }
    return name;
}

void Catalog::useFile(const QString &path)
{
    m_resources.kubeconfig = path;
}

void Catalog::watch(QObject *owner, std::function<void()> onChange)
{
    new k8s::FileWatch([this] { return Kubeconfig::pathsFor(m_resources.kubeconfig); }, std::move(onChange), owner);
}

void Catalog::startDemo(DemoStart start, QObject *owner, std::function<void(const QString &)> onProgress,
                        Callback<QString> done)
{
    demo::run({start == DemoStart::Afresh ? u"reset"_s : u"up"_s}, owner, onProgress,
              [done](const Result<QString> &started) {
                  done(started.map([](const QString &) { return QString(demoContext); }));
              });
}

} // namespace gpuperch
