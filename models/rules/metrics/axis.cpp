#include "models/rules/metrics/axis.h"

#include "base/text.h"

#include <cmath>

namespace gpuperch {
namespace {

constexpr double largestDouble = std::numeric_limits<double>::max();

/// Bounds too close for ticks to tell apart are moved apart.
std::pair<double, double> spreadApart(double low, double high)
{
    const double size = std::max(std::abs(low), std::abs(high));
    if (size < 1e-290)
        return {-1, 1};
    if (high / 2 - low / 2 > size * 1e-10)
        return {low, high};
    return {std::max(low - size / 10, -largestDouble), std::min(high + size / 10, largestDouble)};
}

/// 1, 2 or 5 times a power of ten.
double roundStride(double low, double high, int tickCount)
{
    const double count = std::max(tickCount, 4);
    const double least = high / count - low / count;
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5}) {
        if (factor * power >= least)
            return factor * power;
    }
    return 10 * power;
}

/// The significant digits that tell neighbouring ticks apart.
int tickDigits(double value, double stride)
{
    return value == 0 ? 1 : static_cast<int>(std::log10(std::abs(value)) - std::floor(std::log10(stride))) + 2;
}

QString valueTickLabel(double value, double stride)
{
    return QString::number(value, 'g', std::max(tickDigits(value, stride), 6));
}

QString stepTickLabel(double value, double stride)
{
    if (value == 0 || stride < 500)
        return QString::number(value, 'f', 0);
    return stride < 500'000 ? valueTickLabel(value / 1e3, stride / 1e3) + u'k'
                            : valueTickLabel(value / 1e6, stride / 1e6) + u'M';
}

QList<Axis::Tick> ticksEvery(double stride, double low, double high, QString (*labelOf)(double, double))
{
    // Or rounding would lose a tick that lies on a bound.
    constexpr double slack = 1e-4;
    QList<Axis::Tick> ticks;
    const auto last = static_cast<qint64>(std::floor(high / stride + slack));
    for (auto index = static_cast<qint64>(std::ceil(low / stride - slack)); index <= last; ++index) {
        const double value = std::clamp(static_cast<double>(index) * stride, -largestDouble, largestDouble);
        ticks.append({value, labelOf(value, stride)});
    }
    return ticks;
}

} // namespace

Axis Axis::linear(double low, double high, int tickCount)
{
    std::tie(low, high) = spreadApart(low, high);
    const double stride = roundStride(low, high, tickCount);
    Axis axis;
    axis.m_low = std::max(std::floor(low / stride) * stride, -largestDouble);
    axis.m_high = std::min(std::ceil(high / stride) * stride, largestDouble);
    axis.m_ticks = ticksEvery(stride, axis.m_low, axis.m_high, valueTickLabel);
    return axis;
}

Axis Axis::logarithmic(double low, double high, int tickCount)
{
    Axis axis;
    axis.m_isLogarithmic = true;
    axis.m_low = std::log10(low);
    axis.m_high = std::log10(high);
    const double decades = axis.m_high - axis.m_low;
    if (decades < 1 && low > 1e-280) {
        std::tie(low, high) = spreadApart(low, high);
        axis.m_low = std::log10(low);
        axis.m_high = std::log10(high);
        axis.m_ticks = ticksEvery(roundStride(low, high, tickCount), low, high, valueTickLabel);
        return axis;
    }

    const int stride = std::max(static_cast<int>(std::ceil(decades / std::max(tickCount, 4))), 1);
    const QList<double> factors = decades * 3 <= std::max(tickCount, 6) ? QList<double>{1, 2, 5} : QList<double>{1};
    for (int power = static_cast<int>(std::floor(axis.m_low / stride)) * stride; power <= axis.m_high;
         power += stride) {
        for (const double factor : factors) {
            const double value = factor * std::pow(10, power);
            if (value >= low && value <= high)
                axis.m_ticks.append({value, QString::number(value)});
        }
    }
    if (axis.m_ticks.isEmpty())
        axis.m_ticks.append({low, QString::number(low)});
    return axis;
}

Axis Axis::ofSteps(double low, double high, int tickCount)
{
    Axis axis;
    axis.m_low = low;
    axis.m_high = high;
    if (high - low <= std::abs(high) * 1e-10)
        axis.m_ticks = {{low, QString::number(low, 'f', 0)}};
    else
        axis.m_ticks = ticksEvery(std::max(roundStride(low, high, tickCount), 1.0), low, high, stepTickLabel);
    return axis;
}

bool Axis::canShow(double value) const
{
    return std::isfinite(value) && (!m_isLogarithmic || value > 0);
}

double Axis::fractionOf(double value) const
{
    return fractionBetween(m_low, m_high, m_isLogarithmic ? std::log10(value) : value);
}

double Axis::valueAt(double fraction) const
{
    const double place = std::lerp(m_low, m_high, fraction);
    return m_isLogarithmic ? std::pow(10, place) : place;
}

double fractionBetween(double low, double high, double value)
{
    const double halfSpan = high / 2 - low / 2;
    return halfSpan > 0 ? std::clamp((value / 2 - low / 2) / halfSpan, 0.0, 1.0) : 0.5;
}

} // namespace gpuperch
