#include "models/rules/metrics/losscurve.h"

#include "base/duration.h"
#include "models/rules/metrics/series.h"

#include <cmath>

namespace gpuperch {
namespace {

constexpr qsizetype sparklinePoints = 92;

bool isNanOrInfinite(const ScalarPoint &point)
{
    return !std::isfinite(point.value);
}

} // namespace

LossCurve LossCurve::of(const Job &job, const ScalarSeries &series, qint64 now)
{
    const ScalarPoint &latest = series.points.last();
    return {.key = series.key,
            .points = downsampled(series.points, sparklinePoints),
            .latestValue = latest.value,
            .latestStep = latest.step,
            .isNan = isNanOrInfinite(latest),
            .hasNan = std::ranges::any_of(series.points, isNanOrInfinite),
            .isStalled = hasStoppedWriting(job, series.points, now)};
}

QString LossCurve::text() const
{
    return isStale ? scalarText(latestValue) + u'…' : scalarText(latestValue);
}

QString LossCurve::toolTip() const
{
    QStringList lines{Tr::tr("%1: %2 at step %3")
                          .arg(oneLine(key.tag, 100), scalarText(latestValue, 5), QString::number(latestStep))};
    if (key.run != u'.')
        lines.append(Tr::tr("Run: %1").arg(oneLine(key.run, 100)));
    if (const auto first = std::ranges::find_if(points, isNanOrInfinite); first != points.end())
        lines.append(Tr::tr("First %1 at step %2.").arg(scalarText(first->value)).arg(first->step));
    if (isStale)
        lines.append(Tr::tr("This was read while the job ran. Its Metrics tab reads the rest."));
    if (isStalled)
        lines.append(Tr::tr("Stopped writing %1 ago.").arg(ageText(qRound64(points.last().wallTime))));
    return lines.join(u'\n');
}

bool LossCurve::operator==(const LossCurve &other) const
{
    // The rest follows from the points.
    return key == other.key && points == other.points && isStalled == other.isStalled && isStale == other.isStale;
}

} // namespace gpuperch
