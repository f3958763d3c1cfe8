#pragma once

#include "models/code/codemanifest.h"
#include "models/domain/jobspec.h"

namespace gpuperch {

// What this computer remembers of the code that it has sent (docs/formats.md). All of it is a cache, so a failure to
// read or write it is no error. Local paths are kept here and not on the job, where they could be set to any folder.

/// Returns the folder and the includes from which the code with this hash was taken; empty if that is not known.
[[nodiscard]] Code rememberedSourceOf(const QString &hash);
/// Returns the spec of an existing run with the folder from which its code was taken, if that is known.
[[nodiscard]] JobSpec withRememberedSource(JobSpec spec);
void rememberSource(const Code &code);

/// Returns the code that was last seen in a store for one folder. `key` names the cluster, the store and the folder.
[[nodiscard]] CodeManifest rememberedBase(const QString &key);
void rememberBase(const QString &key, const CodeManifest &base);

/// Returns a spec for each volume on which runs have been put from here, with only that volume and its user.
[[nodiscard]] QList<JobSpec> rememberedRunVolumes(const QString &context, const QString &nameSpace);
void rememberRunVolume(const QString &context, const JobSpec &run, bool isInUse = true);

} // namespace gpuperch
