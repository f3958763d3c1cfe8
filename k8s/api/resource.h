#pragma once

#include <QJsonObject>

namespace gpuperch::k8s {

/// A kind of object, and where the API serves it.
struct Resource
{
    const char *kind;
    const char *apiVersion;
    const char *plural;

    /// Percent-encoded. Without a namespace it spans them all; without a name it is the collection.
    [[nodiscard]] QString path(const QString &nameSpace = {}, const QString &name = {}) const;
    /// `fields` with this kind's apiVersion and kind added.
    [[nodiscard]] QJsonObject object(QJsonObject fields) const;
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
} // namespace resource

/// `path` with one more query parameter, or unchanged if `value` is empty.
[[nodiscard]] QString withQuery(const QString &path, const char *name, const QString &value);

} // namespace gpuperch::k8s
