#pragma once

#include "base/json.h"
#include "base/result.h"
#include "models/domain/bucket.h"

namespace gpuperch::k8s {

/// Lets a pod's first container at the buckets in `logDir`, which may be a list. Does nothing if there are none.
void addBucketAccess(Json &podSpec, const QString &logDir, const BucketAccess &access);
/// Null where a field is empty, so that a merge patch removes it.
[[nodiscard]] Json bucketAnnotations(const BucketAccess &access);
[[nodiscard]] BucketAccess bucketAccessOf(const Json &object);

/// What TensorBoard's own output says against reading a bucket, if anything.
[[nodiscard]] std::optional<Error> bucketComplaintIn(const QString &log);

} // namespace gpuperch::k8s
