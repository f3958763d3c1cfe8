#pragma once

#include "base/json.h"
#include "models/domain/jobspec.h"

namespace gpuperch::k8s {

/// `stem` as a Service's name, which is shorter than a Job's and must start with a letter.
[[nodiscard]] QString serviceName(const QString &stem);

/// `type` is Kubernetes' name of it.
[[nodiscard]] Json serviceFor(const Json &owner, const QString &name, const QString &type, const Json &selector,
                              const JsonArray &ports);

enum class Members {
    Ready,
    All, ///< Kubernetes may leave a pod among these after it has ended.
};
/// Its name resolves to the addresses of its pods.
[[nodiscard]] Json headlessServiceFor(const Json &owner, const QString &name, const Json &selector, Members members);

/// Requests below `prefix` go to a Service's port, with the prefix left on.
struct WebRoute
{
    QString prefix;
    int port = 0;
};

/// Named as the Service is.
[[nodiscard]] Json ingressFor(const Json &owner, const QString &service, const QList<WebRoute> &routes,
                              const QString &host = {}, const QString &ingressClass = {});

/// What lets others reach the job's ports; nothing for a port-forward.
[[nodiscard]] QList<Json> exposureOf(const Json &job, const JobSpec &spec, const Json &selector);
[[nodiscard]] bool isExposed(const JobSpec &spec);

} // namespace gpuperch::k8s
