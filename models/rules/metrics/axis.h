#pragma once

#include <QList>
#include <QString>

namespace gpuperch {

/// Places numbers along one side of a chart. Any finite bounds will do, equal ones too.
class Axis
{
public:
    struct Tick
    {
        double value = 0;
        QString label;
    };

    /// Returns a linear axis, widened to round numbers. It has about `tickCount` ticks, or fewer.
    [[nodiscard]] static Axis linear(double low, double high, int tickCount);
    /// The bounds must be positive.
    [[nodiscard]] static Axis logarithmic(double low, double high, int tickCount);
    /// Returns an axis with ticks at whole numbers only, such as "500" and "20k".
    [[nodiscard]] static Axis ofSteps(double low, double high, int tickCount);

    [[nodiscard]] bool canShow(double value) const;
    /// Returns the position of `value`, from 0 at the low end to 1 at the high end.
    [[nodiscard]] double fractionOf(double value) const;
    [[nodiscard]] double valueAt(double fraction) const;
    [[nodiscard]] const QList<Tick> &ticks() const { return m_ticks; }

private:
    // On a logarithmic axis, m_low and m_high are the logarithms of the bounds.
    double m_low = 0;
    double m_high = 1;
    bool m_isLogarithmic = false;
    QList<Tick> m_ticks;
};

/// Returns where `value` lies between the bounds, without overflow; the middle if they are equal.
[[nodiscard]] double fractionBetween(double low, double high, double value);

} // namespace gpuperch
