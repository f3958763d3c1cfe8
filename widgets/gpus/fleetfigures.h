#pragma once

#include "models/rules/utilisation/idlegpus.h"

#include <QWidget>

class QLabel;

namespace gpuperch {

class FigureCard;

/// Shows four cards (used, free, idle, waiting) for the fleet's most common unit, and a line for each other unit.
class FleetFigures : public QWidget
{
public:
    /// Whether one cluster's utilisation can show that a GPU is idle. The better comes later.
    enum class IdleEvidence { NoData, NoDataByJob, Loading, Known };

    FleetFigures();

    [[nodiscard]] static IdleEvidence evidenceIn(const Accounts &accounts, const Utilisation &utilisation);
    /// If `seesAllLoads` is false, the waiting and idle figures cover only one namespace. `evidence` has an item for
    /// each cluster.
    void present(const Accounts &accounts, bool seesAllLoads, const QList<IdleEvidence> &evidence,
                 const QList<IdleGpu> &idle);

private:
    void presentIdle(const Unit &unit, const QList<IdleEvidence> &evidence, const QList<IdleGpu> &idle);

    FigureCard *m_used;
    FigureCard *m_free;
    FigureCard *m_idle;
    FigureCard *m_waiting;
    QLabel *m_otherUnits;
};

} // namespace gpuperch
