#pragma once

#include "base/json.h"
#include "base/result.h"
#include "models/domain/bucket.h"

namespace gpuperch::k8s {

/// Gives a pod's first container access to the buckets in `logDir`, which may be a list, if it names any.
void addBucketAccess(Json &podSpec, const QString &logDir, const BucketAccess &access);
/// Returns the annotations that record `access`. An empty field is null, so that a merge patch removes it.
[[nodiscard]] Json bucketAnnotations(const BucketAccess &access);
[[nodiscard]] BucketAccess bucketAccessOf(const Json &object);

/// Returns the error about reading a bucket that TensorBoard's log shows, if any.
[[nodiscard]] std::optional<Error> bucketComplaintIn(const QString &log);

} // namespace gpuperch::k8s
