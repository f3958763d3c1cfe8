#pragma once

#include "models/domain/usagehistory.h"

#include <QWidget>

class QComboBox;
class QLineEdit;

namespace gpuperch {

/// Chooses a report's period: one of the usual ones, or two dates that are typed as on the command line.
class PeriodPicker : public QWidget
{
    Q_OBJECT

public:
    PeriodPicker();

    /// Returns the chosen period as it is at `now`. It shows that period's dates, or marks the date that is wrong.
    [[nodiscard]] Result<Period> periodAt(qint64 now);

signals:
    void changed();

private:
    QComboBox *m_choice;
    QLineEdit *m_from;
    QLineEdit *m_to;
};

} // namespace gpuperch
