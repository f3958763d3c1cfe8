#pragma once

#include "models/submit/jobspec.h"

#include <QJsonArray>
#include <QJsonObject>

namespace gpuperch::k8s {

/// `stem` as a Service's name, which is shorter than a Job's and must start with a letter.
[[nodiscard]] QString serviceName(const QString &stem);

/// `type` is Kubernetes' name of it.
[[nodiscard]] QJsonObject serviceFor(const QJsonObject &owner, const QString &name, const QString &type,
                                     const QJsonObject &selector, const QJsonArray &ports);

enum class Members {
    Ready,
    All, ///< Kubernetes may leave a pod among these after it has ended.
};
/// Its name resolves to the addresses of its pods.
[[nodiscard]] QJsonObject headlessServiceFor(const QJsonObject &owner, const QString &name, const QJsonObject &selector,
                                             Members members);

/// Requests below `prefix` go to a Service's port, with the prefix left on.
struct WebRoute
{
    QString prefix;
    int port = 0;
};

/// Named as the Service is.
[[nodiscard]] QJsonObject ingressFor(const QJsonObject &owner, const QString &service, const QList<WebRoute> &routes,
                                     const QString &host = {}, const QString &ingressClass = {});

/// What lets others reach the job's ports; nothing for a port-forward.
[[nodiscard]] QList<QJsonObject> exposureOf(const QJsonObject &job, const JobSpec &spec, const QJsonObject &selector);
[[nodiscard]] bool isExposed(const JobSpec &spec);

} // namespace gpuperch::k8s
