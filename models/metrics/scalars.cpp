#include "models/metrics/scalars.h"

#include "models/metrics/series.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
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

std::optional<double> scalarValueOf(const QJsonValue &value)
{
    if (value.isDouble())
        return value.toDouble();
    const QString word = value.toString();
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
    const QJsonDocument document = QJsonDocument::fromJson(reply);
    if (!document.isObject())
        return notScalars();
    const QJsonObject runs = document.object();
    QList<ScalarKey> keys;
    for (auto run = runs.begin(); run != runs.end(); ++run) {
        const QString name = run.key();
        for (const QString &tag : run.value().toObject().keys().mid(0, maxScalarKeys - keys.size()))
            keys.append({name, tag});
    }
    return keys;
}

Result<ScalarPoints> parseScalarPoints(QByteArray reply)
{
    // Old versions leave these words bare, which is not JSON. They are the only strings in this reply.
    reply.replace("\"", "").replace("NaN", "\"NaN\"").replace("Infinity", "\"Infinity\"").replace("-\"I", "\"-I");
    const QJsonDocument document = QJsonDocument::fromJson(reply);
    if (!document.isArray())
        return notScalars();
    const QJsonArray rows = document.array();
    ScalarPoints points;
    for (const auto &item : rows) {
        const QJsonArray row = item.toArray();
        const std::optional<double> value = scalarValueOf(row.at(2));
        if (value && row.at(0).isDouble() && row.at(1).isDouble())
            points.append({std::clamp(row.at(0).toDouble(), 0.0, maxWallTime),
                           static_cast<qint64>(std::clamp(row.at(1).toDouble(), -maxStep, maxStep)), *value});
    }
    return downsampled(points, maxScalarPoints);
}

QString scalarQuery(const ScalarKey &key)
{
    // QUrlQuery would leave "+" as it is, which the server reads as a space.
    return QString::fromLatin1("run=" + QUrl::toPercentEncoding(key.run) + "&tag=" + QUrl::toPercentEncoding(key.tag));
}

} // namespace gpuperch
