#include "app/backends.h"

#include "app/democluster.h"
#include "k8s/config/credentials.h"
#include "k8s/config/kubeconfig.h"
#include "k8s/kubecluster.h"
#include "k8s/planning/planner.h"
#include "models/domain/clustercatalog.h"
#include "yarn/submit/planner.h"
#include "yarn/yarncluster.h"

namespace gpuperch {

namespace {

std::shared_ptr<k8s::Credentials> credentialsFor(const k8s::Endpoint &endpoint, BackendResources &resources)
{
    std::weak_ptr<k8s::Credentials> &known =
        resources.kubeLogins[{endpoint.source.explicitFile, endpoint.source.context}];
    std::shared_ptr<k8s::Credentials> shared = known.lock();
    if (shared)
        shared->retry();
    else
        known = shared = std::make_shared<k8s::Credentials>(resources.network, endpoint, &resources.loginActivity);
    return shared;
}

Result<std::shared_ptr<Cluster>> openKubernetes(const QString &context, BackendResources &resources)
{
    Result<k8s::Kubeconfig> config = k8s::Kubeconfig::load(resources.kubeconfig);
    if (context == demoContext && !(config && config->contexts.contains(context))) {
        const QString path = demo::runningKubeconfig();
        if (path.isEmpty())
            return failure(
                {Error::Unreachable, Tr::tr("The demo cluster is not running. Start it with: gpuperch demo up")});
        config = k8s::Kubeconfig::load(path);
    }
    return config.and_then([&context](const k8s::Kubeconfig &loaded) { return k8s::Endpoint::of(loaded, context); })
        .map([&resources](const k8s::Endpoint &endpoint) {
            return k8s::makeCluster(resources.network, credentialsFor(endpoint, resources), resources.readOnly);
        });
}

Result<std::shared_ptr<Cluster>> openYarn(const QString &context, BackendResources &resources)
{
    return yarn::Address::ofContext(context).map([&resources](const yarn::Address &address) {
        return yarn::makeCluster(resources.network, address, resources.readOnly);
    });
}

} // namespace

const QList<Backend> &backends()
{
    static const QList<Backend> table{
        {.addressOption = u"yarn"_s,
         .addressHelp = Tr::tr("A YARN cluster instead, by its ResourceManager. Repeats, for high availability."),
         .contextOfAddress =
             [](const QString &typed) { return yarn::Address::parse(typed).map(&yarn::Address::context); },
         .hasContext = yarn::isYarnContext,
         .open = openYarn,
         .planner = yarn::yarnPlanner},
        {.hasContext = [](const QString &) { return true; }, .open = openKubernetes, .planner = k8s::kubePlanner},
    };
    return table;
}

const Backend &backendOf(const QString &context)
{
    return *std::ranges::find_if(backends(),
                                 [&context](const Backend &backend) { return backend.hasContext(context); });
}

} // namespace gpuperch
