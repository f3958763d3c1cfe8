#pragma once

#include <QString>

namespace gpuperch {

/// How a pod gets at logs in object storage. With neither field, it relies on its own identity.
struct BucketAccess
{
    QString secret;
    QString endpoint;

    bool operator==(const BucketAccess &) const = default;
};

/// Returns whether `logDir` is an s3:// or gs:// URL.
[[nodiscard]] bool isBucketUrl(const QString &logDir);
/// Returns what is wrong with the text of an S3 endpoint; empty if nothing is.
[[nodiscard]] QString endpointFault(const QString &endpoint);
[[nodiscard]] QString bucketAccessFault(const BucketAccess &access);

} // namespace gpuperch
