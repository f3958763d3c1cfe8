#pragma once

#include "models/domain/job.h"
#include "widgets/look/celldelegate.h"

namespace gpuperch {

class JobTableModel;
class LossFeed;
class ProgressFeed;

/// Paints the job list. It reads the typed rows, which is quicker than through the model's roles. `model` and `losses`
/// must outlive it.
class JobDelegate : public CellDelegate
{
public:
    JobDelegate(const JobTableModel &model, const LossFeed &losses, QObject *parent);

    void setBars(const ProgressFeed *bars) { m_bars = bars; }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override;
    bool helpEvent(QHelpEvent *event, QAbstractItemView *view, const QStyleOptionViewItem &option,
                   const QModelIndex &index) override;

private:
    [[nodiscard]] Look lookOf(const QModelIndex &index) const override;

    [[nodiscard]] std::optional<StepProgress> progressOf(const Job &job) const;

    const ProgressFeed *m_bars = nullptr;
    const JobTableModel &m_model;
    const LossFeed &m_losses;
};

} // namespace gpuperch
