#pragma once

#include "models/usage/usagereport.h"

#include <QWidget>

namespace gpuperch {

class FigureCard;

// These write numbers as the user's locale does.
[[nodiscard]] QString hoursText(double hours);
[[nodiscard]] QString costText(double cost, const QString &currency);

/// The totals of a report, as a row of cards.
class UsageFigures : public QWidget
{
public:
    UsageFigures();

    void present(const UsageReport &report);

private:
    FigureCard *m_hours;
    FigureCard *m_cost;
    FigureCard *m_idle;
    FigureCard *m_wait;
};

} // namespace gpuperch
