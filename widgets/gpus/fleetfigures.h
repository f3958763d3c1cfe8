#pragma once

#include "models/rules/utilisation/idlegpus.h"

#include <QWidget>

class QLabel;

namespace gpuperch {

/// Four cards on the unit of which the fleet has most, and a line on each other unit.
class FleetFigures : public QWidget
{
public:
    FleetFigures();

    /// Without `seesAllLoads`, what waits and what idles are only those of one namespace.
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
