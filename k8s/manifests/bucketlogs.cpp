#include "k8s/manifests/bucketlogs.h"

#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"

#include <QRegularExpression>

namespace gpuperch::k8s {
namespace {

constexpr auto keyFolder = "/var/run/secrets/gpuperch"_L1;
constexpr auto keyVolume = "bucket-key"_L1;

} // namespace

void addBucketAccess(Json &podSpec, const QString &logDir, const BucketAccess &access)
{
    JsonArray containers = arrayAt(podSpec, "containers");
    Json container = objectAt(containers, "0");
    const bool usesS3 = logDir.contains("s3://"_L1);
    if (usesS3 && !access.endpoint.isEmpty()) {
        // TensorBoard and tensorflow-io read the first two; boto3 and s3fs, which training code uses, the last.
        appendAt(container, "env",
                 {variable(u"S3_ENDPOINT"_s, access.endpoint),
                  variable(u"S3_USE_HTTPS"_s, access.endpoint.startsWith("https"_L1) ? u"1"_s : u"0"_s),
                  variable(u"AWS_ENDPOINT_URL"_s, access.endpoint)});
    }
    if (usesS3 && !access.secret.isEmpty())
        appendAt(container, "envFrom", {Json{{"secretRef", Json{{"name", access.secret}}}}});
    if (logDir.contains("gs://"_L1) && !access.secret.isEmpty()) {
        appendAt(container, "env", {variable(u"GOOGLE_APPLICATION_CREDENTIALS"_s, keyFolder + "/key.json"_L1)});
        appendAt(container, "volumeMounts", {Json{{"name", keyVolume}, {"mountPath", keyFolder}}});
        appendAt(podSpec, "volumes", {Json{{"name", keyVolume}, {"secret", Json{{"secretName", access.secret}}}}});
    }
    containers[0] = container;
    podSpec["containers"] = containers;
}

Json bucketAnnotations(const BucketAccess &access)
{
    return {{annotation::bucketSecret, onlyIf(!access.secret.isEmpty(), access.secret)},
            {annotation::bucketEndpoint, onlyIf(!access.endpoint.isEmpty(), access.endpoint)}};
}

BucketAccess bucketAccessOf(const Json &object)
{
    return {annotationOf(object, annotation::bucketSecret), annotationOf(object, annotation::bucketEndpoint)};
}

std::optional<Error> bucketComplaintIn(const QString &log)
{
    const QList<std::pair<QString, QString>> complaints{
        {u"No recognized filesystem|scheme '\\w+' not implemented|Unsupported filename scheme|boto3 must be"_s,
         Tr::tr("This TensorBoard image cannot read the bucket. Choose one with boto3 for s3://, or with TensorFlow "
                "and tensorflow-io.")},
        {u"NoCredentials|InvalidAccessKeyId|SignatureDoesNotMatch|AccessDenied|403 Forbidden"_s,
         Tr::tr("The bucket does not accept TensorBoard's login. Check its Secret.")},
        {u"NoSuchBucket"_s, Tr::tr("There is no such bucket. Check the logs directory and the endpoint.")},
        {u"Could not connect to the endpoint|ConnectTimeoutError"_s,
         Tr::tr("TensorBoard cannot reach the bucket's server. Check the endpoint.")},
    };
    for (const auto &[pattern, message] : complaints) {
        const QRegularExpression line("^.*("_L1 + pattern + ").*$"_L1, QRegularExpression::MultilineOption);
        if (const QRegularExpressionMatch match = line.match(log); match.hasMatch())
            return Error{Error::Refused, message, oneLine(match.captured(), 400)};
    }
    return std::nullopt;
}

} // namespace gpuperch::k8s
