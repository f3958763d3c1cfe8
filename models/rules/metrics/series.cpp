#include "models/rules/metrics/series.h"

#include <cmath>
#include <set>

namespace gpuperch {
namespace {

// Writers flush every two minutes, and a network volume can add another.
constexpr double leastSilenceSeconds = 5 * 60;
constexpr double silentGaps = 5;

std::set<qsizetype> landmarksIn(const ScalarPoints &points, qsizetype begin, qsizetype end)
{
    qsizetype lowest = -1;
    qsizetype highest = -1;
    qsizetype broken = -1;
    for (qsizetype index = begin; index < end; ++index) {
        const double value = points[index].value;
        if (!std::isfinite(value)) {
            broken = broken < 0 ? index : broken;
            continue;
        }
        lowest = lowest < 0 || value < points[lowest].value ? index : lowest;
        highest = highest < 0 || value > points[highest].value ? index : highest;
    }
    std::set<qsizetype> landmarks{lowest, highest, broken};
    landmarks.erase(-1);
    return landmarks;
}

} // namespace

ScalarPoints downsampled(const ScalarPoints &points, qsizetype limit)
{
    if (points.size() <= limit)
        return points;
    const qsizetype inner = points.size() - 2;
    const qsizetype stretches = (limit - 2) / 3;
    ScalarPoints kept{points.first()};
    for (qsizetype stretch = 0; stretch < stretches; ++stretch) {
        for (const qsizetype index :
             landmarksIn(points, 1 + inner * stretch / stretches, 1 + inner * (stretch + 1) / stretches))
            kept.append(points[index]);
    }
    kept.append(points.last());
    return kept;
}

ScalarPoints smoothed(ScalarPoints points, double weight)
{
    double average = 0;
    double totalSay = 0;
    for (ScalarPoint &point : points) {
        if (!std::isfinite(point.value))
            continue;
        totalSay = totalSay * weight + 1;
        average = std::lerp(average, point.value, 1 / totalSay);
        point.value = average;
    }
    return points;
}

qsizetype nearestToStep(const ScalarPoints &points, double step)
{
    const auto distance = [step](const ScalarPoint &point) { return std::abs(static_cast<double>(point.step) - step); };
    return points.crend() - std::ranges::min_element(points.crbegin(), points.crend(), {}, distance) - 1;
}

bool hasStoppedWriting(const Job &job, const ScalarPoints &points, qint64 now)
{
    // After one point there is no telling how long an epoch takes.
    if (job.progress.state != JobState::Running || points.size() < 2)
        return false;
    std::vector<double> gaps;
    gaps.reserve(points.size());
    for (qsizetype index = 1; index < points.size(); ++index)
        gaps.push_back(points[index].wallTime - points[index - 1].wallTime);
    // Above the median, so that regular pauses for evaluation count as usual.
    const auto usual = gaps.begin() + std::ssize(gaps) * 9 / 10;
    std::ranges::nth_element(gaps, usual);
    // The directory may hold the points of an earlier job.
    const double silentSince = std::max(points.last().wallTime, static_cast<double>(job.createdAt));
    return static_cast<double>(now) - silentSince > std::max(leastSilenceSeconds, silentGaps * *usual);
}

QString scalarText(double value, int digits)
{
    if (std::isnan(value))
        return u"NaN"_s;
    if (std::isinf(value))
        return value > 0 ? u"∞"_s : u"−∞"_s;
    const double size = std::abs(value);
    if (size >= std::pow(10, digits - 1) && size < 1e6)
        return QString::number(value, 'f', 0);
    if (size > 0 && size < 1e-3)
        return QString::number(value, 'e', digits - 2);
    return QString::number(value, 'g', digits);
}

} // namespace gpuperch
