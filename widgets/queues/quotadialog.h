#pragma once

#include "models/rules/capacity/quotachange.h"
#include "widgets/look/formdialog.h"

class QLabel;

namespace gpuperch {

class Occupancy;
class RowTable;

/// Changes a team's GPUs, and shows as the number is typed which waiting jobs that would start.
class QuotaDialog : public FormDialog
{
    Q_OBJECT

public:
    /// It starts at the team and resource of `start`, and at its queue and flavor if the team has a choice. The
    /// occupancy's cluster must have a QuotaControl.
    QuotaDialog(std::shared_ptr<Occupancy> occupancy, const QStringList &teams, const QuotaRequest &start,
                QWidget *parent);

signals:
    /// Emitted when the change has been made, with sentences about it.
    void applied(const QString &message);

private:
    void takeTeam();
    void takeLimit();
    [[nodiscard]] QuotaRequest request(qint64 gpus) const;
    [[nodiscard]] Result<QuotaChange> plan() const;
    void refresh();
    void apply(const Callback<void> &done);

    const std::shared_ptr<Occupancy> m_occupancy;
    const QuotaRequest m_start;
    QComboBox *m_team;
    QComboBox *m_limit;
    QLineEdit *m_gpus;
    QLabel *m_change;
    QLabel *m_notes;
    RowTable *m_table;
    QString m_resource;
    QList<GpuLimit> m_limits; ///< All of the team's, as they were when the admin last chose one.
    NeedsByJob m_needs;
    bool m_isFetching = false;
    // It is declared last, so that calls end before the occupancy's cluster does.
    QObject m_requests;
};

} // namespace gpuperch
