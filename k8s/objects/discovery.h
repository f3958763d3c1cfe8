#pragma once

#include "base/json.h"
#include "k8s/api/apireader.h"
#include "k8s/objects/kinds.h"

namespace gpuperch::k8s {

/// Finds the workload kinds of the operators that are installed, each in the version that the cluster prefers.
void discoverKinds(ApiReader &reader, QObject *owner, const Callback<QList<ServedKind>> &done);

/// Gets the apiVersion in which the cluster prefers to serve an API group. It is empty if the group is not served.
void fetchPreferredVersion(ApiReader &reader, QLatin1StringView group, QObject *owner,
                           const Callback<QByteArray> &done);

/// Gets a job's object. With no kind given, the name must be unambiguous. Fails with noSuchJob() if the job does not
/// exist.
void fetchJob(ApiReader &reader, const JobRef &job, QObject *owner, const Callback<Reply> &done);

/// Returns the kind of a whole object, as opposed to an item of a list. Its `kind` is null if it is not a workload.
[[nodiscard]] ServedKind servedKindOf(const Json &object);
[[nodiscard]] QString workloadPath(const Json &workload);

[[nodiscard]] Error noSuchJob(const JobRef &job);
/// Rewords `error`, from a request for the job, for the user.
[[nodiscard]] tl::unexpected<Error> failureAbout(const JobRef &job, const Error &error);

} // namespace gpuperch::k8s
