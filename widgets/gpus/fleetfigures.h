#pragma once

#include "models/rules/utilisation/idlegpus.h"

#include <QWidget>

class QLabel;

namespace gpuperch {

/// Shows four cards (used, free, idle, waiting) for the fleet's most common unit, and a line for each other unit.
class FleetFigures : public QWidget
{
public:
    FleetFigures();

    /// If `seesAllLoads` is false, the waiting and idle figures cover only one namespace.
    void present(const Accounts &accounts, bool seesAllLoads, const Utilisation &utilisation,
                 const QList<IdleGpu> &idle);

private:
    class Card;

    void presentIdle(const QString &title, const Accounts &accounts, const Unit &unit, const Utilisation &utilisation,
                     const QList<IdleGpu> &idle);

    Card *m_used;
    Card *m_free;
    Card *m_idle;
    Card *m_waiting;
    QLabel *m_otherUnits;
};

} // namespace gpuperch
