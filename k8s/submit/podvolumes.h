#pragma once

#include "models/submit/clusterfacts.h"
#include "models/text.h"

#include <QJsonArray>
#include <QJsonObject>

// A valid JobSpec's volumes, and the containers that fill some of them.

namespace gpuperch::k8s {

inline constexpr auto smbDriver = "smb.csi.k8s.io"_L1;

[[nodiscard]] QJsonArray volumesOf(const JobSpec &spec);
[[nodiscard]] QJsonArray mountsOf(const JobSpec &spec);
/// Those that check out repositories and mount buckets.
[[nodiscard]] QList<QJsonObject> volumeContainersOf(const JobSpec &spec, const SiteDefaults &site);
/// What those containers need of the job's own Secret, by key.
[[nodiscard]] QJsonObject loginsOf(const JobSpec &spec);
[[nodiscard]] QString credentialsName(const QString &jobName);

/// It has no owner, so that the data outlives any job.
[[nodiscard]] QJsonObject claimManifest(const QString &nameSpace, const QString &name, const Volume &volume);
[[nodiscard]] QString accessModeName(AccessMode mode);

} // namespace gpuperch::k8s
