#include "models/rules/metrics/scalars.h"

#include "base/json.h"
#include "models/rules/metrics/series.h"

#include <QUrl>

#include <cmath>

namespace gpuperch {
namespace {

// Keeps later arithmetic on steps and times clear of overflow.
constexpr double maxStep = 1e18;
constexpr double maxWallTime = 1e12;

tl::unexpected<Error> notScalars()
{
    return failure({Error::Incompatible, Tr::tr("The reply is not TensorBoard's list of scalars.")});
}

std::optional<double> scalarValueOf(const Json &value)
{
    if (value.is_number())
        return asDouble(value);
    const QString word = asText(value);
    if (word == "NaN"_L1)
        return qQNaN();
    if (word == "Infinity"_L1 || word == "-Infinity"_L1)
        return word.startsWith(u'-') ? -qInf() : qInf();
    return std::nullopt;
}

} // namespace

bool ScalarPoint::operator==(const ScalarPoint &other) const
{
    return wallTime == other.wallTime && step == other.step
           && (value == other.value || (std::isnan(value) && std::isnan(other.value)));
}

Result<QList<ScalarKey>> parseScalarKeys(const QByteArray &reply)
{
    const Json document = parseJson(reply);
    if (!document.is_object())
        return notScalars();
    const Json runs = asObject(document);
    QList<ScalarKey> keys;
    for (auto run = runs.begin(); run != runs.end(); ++run) {
        const QString name = textFromUtf8(run.key());
        for (const QString &tag : keysOf(run.value()).mid(0, maxScalarKeys - keys.size()))
            keys.append({name, tag});
    }
    return keys;
}

Result<ScalarPoints> parseScalarPoints(QByteArray reply)
{
    // Old versions leave these words bare, which is not JSON. They are the only strings in this reply.
    reply.replace("\"", "").replace("NaN", "\"NaN\"").replace("Infinity", "\"Infinity\"").replace("-\"I", "\"-I");
    const Json document = parseJson(reply);
    if (!document.is_array())
        return notScalars();
    ScalarPoints points;
    for (const Json &row : document) {
        const std::optional<double> value = scalarValueOf(valueAt(row, "2"));
        if (value && valueAt(row, "0").is_number() && valueAt(row, "1").is_number())
            points.append({std::clamp(asDouble(valueAt(row, "0")), 0.0, maxWallTime),
                           static_cast<qint64>(std::clamp(asDouble(valueAt(row, "1")), -maxStep, maxStep)), *value});
    }
    return downsampled(points, maxScalarPoints);
}

QString scalarQuery(const ScalarKey &key)
{
    // QUrlQuery would leave "+" as it is, which the server reads as a space.
    return QString::fromLatin1("run=" + QUrl::toPercentEncoding(key.run) + "&tag=" + QUrl::toPercentEncoding(key.tag));
}

} // namespace gpuperch
