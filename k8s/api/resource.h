#pragma once
#include "base/json.h"

namespace gpuperch::k8s {

/// A kind of object, and where the API serves it.
struct Resource
{
    const char *kind;
    const char *apiVersion;
    const char *plural;

    /// Returns the percent-encoded path. With no namespace it spans them all; with no name it is the collection's.
    [[nodiscard]] QString path(const QString &nameSpace = {}, const QString &name = {}) const;
    // These return the collection's path with a label, field or name selector, which the server applies.
    [[nodiscard]] QString labelled(const QString &nameSpace, const QString &selector) const;
    [[nodiscard]] QString selected(const QString &nameSpace, const QString &fieldSelector) const;
    [[nodiscard]] QString named(const QString &nameSpace, const QString &name) const;
    /// Returns `fields` with this kind's apiVersion and kind added.
    [[nodiscard]] Json object(Json fields) const;
};

namespace resource {
inline constexpr Resource jobs{"Job", "batch/v1", "jobs"};
inline constexpr Resource pods{"Pod", "v1", "pods"};
inline constexpr Resource events{"Event", "v1", "events"};
inline constexpr Resource deployments{"Deployment", "apps/v1", "deployments"};
inline constexpr Resource claims{"PersistentVolumeClaim", "v1", "persistentvolumeclaims"};
inline constexpr Resource configMaps{"ConfigMap", "v1", "configmaps"};
inline constexpr Resource namespaces{"Namespace", "v1", "namespaces"};
inline constexpr Resource storageClasses{"StorageClass", "storage.k8s.io/v1", "storageclasses"};
inline constexpr Resource selfReviews{"SelfSubjectReview", "authentication.k8s.io/v1", "selfsubjectreviews"};
inline constexpr Resource accessReviews{"SelfSubjectAccessReview", "authorization.k8s.io/v1",
                                        "selfsubjectaccessreviews"};
inline constexpr Resource secrets{"Secret", "v1", "secrets"};
inline constexpr Resource services{"Service", "v1", "services"};
inline constexpr Resource ingresses{"Ingress", "networking.k8s.io/v1", "ingresses"};
inline constexpr Resource nodes{"Node", "v1", "nodes"};
inline constexpr Resource volumes{"PersistentVolume", "v1", "persistentvolumes"};
inline constexpr Resource storageDrivers{"CSIDriver", "storage.k8s.io/v1", "csidrivers"};
inline constexpr Resource traefikRoutes{"IngressRoute", "traefik.io/v1alpha1", "ingressroutes"};
inline constexpr Resource oldTraefikRoutes{"IngressRoute", "traefik.containo.us/v1alpha1", "ingressroutes"};
} // namespace resource

/// Returns `path` with one more query parameter, or unchanged if `value` is empty.
[[nodiscard]] QString withQuery(const QString &path, const char *name, const QString &value);

/// Returns the path at which the server lists the kinds of an API version.
[[nodiscard]] QString discoveryPath(const QString &apiVersion);

} // namespace gpuperch::k8s
