#pragma once

#include "models/usage/usagereport.h"

#include <QWidget>

class QLabel;

namespace gpuperch {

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
    struct Card
    {
        QLabel *figure = nullptr;
        QLabel *note = nullptr;

        void present(const QString &figureText, const QString &noteText) const;
    };

    [[nodiscard]] Card addCard(const QString &title);

    Card m_hours;
    Card m_cost;
    Card m_idle;
    Card m_wait;
};

} // namespace gpuperch
