#include "models/domain/bucket.h"

#include "base/text.h"
#include "models/domain/names.h"

#include <QRegularExpression>

namespace gpuperch {

bool isBucketUrl(const QString &logDir)
{
    static const QRegularExpression url(uR"(\A(s3|gs)://[A-Za-z0-9][\w.-]*(/|\z))"_s);
    return url.match(logDir).hasMatch();
}

QString endpointFault(const QString &endpoint)
{
    if (endpoint.isEmpty() || isWebAddress(endpoint))
        return {};
    return Tr::tr("The endpoint must be a URL without a login, such as https://s3.example:9000.");
}

QString bucketAccessFault(const BucketAccess &access)
{
    if (!access.secret.isEmpty() && !isObjectName(access.secret))
        return Tr::tr("Give the name of a Secret: lower-case letters, digits and hyphens.");
    return endpointFault(access.endpoint);
}

} // namespace gpuperch
