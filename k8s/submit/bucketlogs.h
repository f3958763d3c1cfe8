#pragma once

#include "models/boards/bucket.h"
#include "models/result.h"

#include <QJsonObject>

namespace gpuperch::k8s {

/// Lets a pod's first container at the buckets in `logDir`, which may be a list. Does nothing if there are none.
void addBucketAccess(QJsonObject &podSpec, const QString &logDir, const BucketAccess &access);
/// Null where a field is empty, so that a merge patch removes it.
[[nodiscard]] QJsonObject bucketAnnotations(const BucketAccess &access);
[[nodiscard]] BucketAccess bucketAccessOf(const QJsonObject &object);

/// What TensorBoard's own output says against reading a bucket, if anything.
[[nodiscard]] std::optional<Error> bucketComplaintIn(const QString &log);

} // namespace gpuperch::k8s
