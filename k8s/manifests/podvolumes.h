#pragma once

#include "base/json.h"
#include "base/text.h"
#include "models/domain/clusterfacts.h"

// A valid JobSpec's volumes, and the containers that fill some of them.

namespace gpuperch::k8s {

inline constexpr auto smbDriver = "smb.csi.k8s.io"_L1;

[[nodiscard]] JsonArray volumesOf(const JobSpec &spec);
[[nodiscard]] JsonArray mountsOf(const JobSpec &spec);
/// Returns the containers that check out repositories and mount buckets.
[[nodiscard]] QList<Json> volumeContainersOf(const JobSpec &spec, const SiteDefaults &site);
/// Returns, by key, what the containers of volumeContainersOf() need in the job's own Secret.
[[nodiscard]] Json loginsOf(const JobSpec &spec);
[[nodiscard]] QString credentialsName(const QString &jobName);

/// Returns a PersistentVolumeClaim. It has no owner, so that the data outlives any job.
[[nodiscard]] Json claimManifest(const QString &nameSpace, const QString &name, const Volume &volume);
[[nodiscard]] QString accessModeName(AccessMode mode);

} // namespace gpuperch::k8s
