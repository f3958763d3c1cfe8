#pragma once

#include "models/domain/job.h"
#include "widgets/look/celldelegate.h"

namespace gpuperch {

class JobReadings;
class JobTableModel;

/// Paints the job list. It reads the typed rows, which is quicker than through the model's roles. `model` and
/// `readings` must outlive it.
class JobDelegate : public CellDelegate
{
public:
    JobDelegate(const JobTableModel &model, const JobReadings &readings, QObject *parent);

    /// Greys out the rows of these clusters. Returns whether that is a change.
    bool setStaleContexts(const QStringList &contexts) { return std::exchange(m_staleContexts, contexts) != contexts; }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override;
    bool helpEvent(QHelpEvent *event, QAbstractItemView *view, const QStyleOptionViewItem &option,
                   const QModelIndex &index) override;

private:
    [[nodiscard]] Look lookOf(const QModelIndex &index) const override;

    [[nodiscard]] Look liveLookOf(const Job &job, int column) const;
    [[nodiscard]] std::optional<StepProgress> progressOf(const Job &job) const;

    const JobTableModel &m_model;
    const JobReadings &m_readings;
    QStringList m_staleContexts;
};

} // namespace gpuperch
