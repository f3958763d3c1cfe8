#pragma once

#include "base/result.h"

#include <QList>

namespace gpuperch {

inline constexpr qsizetype maxScalarKeys = 20'000;
inline constexpr qsizetype maxScalarPoints = 4000;

struct ScalarKey
{
    QString run; ///< "." for the logs directory itself.
    QString tag;

    bool operator==(const ScalarKey &) const = default;
};

struct ScalarPoint
{
    double wallTime = 0; ///< Seconds since the epoch.
    qint64 step = 0;
    double value = 0; ///< May be NaN or infinite.

    /// Here NaN equals NaN, or a diverged run would seem to change for ever.
    bool operator==(const ScalarPoint &other) const;
};

/// Points in the order of writing. Steps go back where a job resumed from a checkpoint.
using ScalarPoints = QList<ScalarPoint>;

struct ScalarSeries
{
    ScalarKey key;
    ScalarPoints points;

    bool operator==(const ScalarSeries &) const = default;
};

/// Reads TensorBoard's data/plugin/scalars/tags. Keys beyond `maxScalarKeys` are left out.
[[nodiscard]] Result<QList<ScalarKey>> parseScalarKeys(const QByteArray &reply);
/// Reads TensorBoard's data/plugin/scalars/scalars, downsampled to `maxScalarPoints`. Malformed rows are left out.
[[nodiscard]] Result<ScalarPoints> parseScalarPoints(QByteArray reply);
/// Returns the percent-encoded query that asks for the points of `key`.
[[nodiscard]] QString scalarQuery(const ScalarKey &key);

} // namespace gpuperch
