#include "k8s/utilisation/kubetelemetry.h"

#include "k8s/cache/cache.h"
#include "k8s/utilisation/sampler.h"

namespace gpuperch::k8s {

void KubeTelemetry::watchUtilisation(const QString &nameSpace, QObject *owner,
                                     std::function<void(const Utilisation &)> show)
{
    m_cache.worker().run<Utilisation>(std::make_unique<Sampler>(m_cache.reader(), nameSpace), owner, std::move(show));
}

} // namespace gpuperch::k8s
