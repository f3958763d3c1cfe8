#pragma once

#include "models/rules/capacity/drainplan.h"

#include <QDialog>

class QCheckBox;
class QLabel;

namespace gpuperch {

class Drain;
class Notice;
class Occupancy;
class RowTable;

/// Says whom a node's drain affects, gets consent for what would be lost, and then follows the drain. Closing it stops
/// the drain. It deletes itself when closed.
class DrainDialog : public QDialog
{
    Q_OBJECT

public:
    /// The occupancy's cluster must have Nodes and a NodeControl.
    DrainDialog(std::shared_ptr<Occupancy> occupancy, QString node, QWidget *parent);
    ~DrainDialog() override;

private:
    enum class Stage { Loading, Planned, Draining, Drained };

    void load();
    void start();
    void conclude(const Result<void> &outcome);
    void refresh();

    const std::shared_ptr<Occupancy> m_occupancy;
    DrainPlan m_plan;
    Stage m_stage = Stage::Loading;
    QLabel *m_count;
    RowTable *m_table;
    QCheckBox *m_consent;
    Notice *m_notice;
    QPushButton *m_close;
    QPushButton *m_start;
    std::unique_ptr<Drain> m_drain;
    bool m_hasProgress = false;
    QObject m_requests;
};

} // namespace gpuperch
