#pragma once

#include "base/json.h"
#include "models/domain/jobspec.h"

namespace gpuperch::k8s {

/// Returns `stem` as a Service's name, which is shorter than a Job's and must start with a letter.
[[nodiscard]] QString serviceName(const QString &stem);

/// Returns a Service that `owner` owns. `type` is a Kubernetes Service type, such as "NodePort".
[[nodiscard]] Json serviceFor(const Json &owner, const QString &name, const QString &type, const Json &selector,
                              const JsonArray &ports);

/// Which pods a headless Service resolves to.
enum class Members {
    Ready,
    All, ///< Kubernetes may leave a pod among these after it has ended.
};
/// Returns a Service whose name resolves to the addresses of its pods.
[[nodiscard]] Json headlessServiceFor(const Json &owner, const QString &name, const Json &selector, Members members);

/// Requests below `prefix` go to a Service's port, with the prefix left on.
struct WebRoute
{
    QString prefix;
    int port = 0;
};

/// Returns an Ingress for `service`, with the same name as the Service.
[[nodiscard]] Json ingressFor(const Json &owner, const QString &service, const QList<WebRoute> &routes,
                              const QString &host = {}, const QString &ingressClass = {});

/// Returns the Service, and any Ingress, that let others reach the job's ports; none for a port-forward.
[[nodiscard]] QList<Json> exposureOf(const Json &job, const JobSpec &spec, const Json &selector);
[[nodiscard]] bool isExposed(const JobSpec &spec);

} // namespace gpuperch::k8s
