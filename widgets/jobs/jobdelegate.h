#pragma once

#include "widgets/look/celldelegate.h"

namespace gpuperch {

class JobTableModel;
class LossFeed;

/// Paints the job list. It reads the typed rows, which is quicker than through the model's roles. `model` and `losses`
/// must outlive it.
class JobDelegate : public CellDelegate
{
public:
    JobDelegate(const JobTableModel &model, const LossFeed &losses, QObject *parent);

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override;
    bool helpEvent(QHelpEvent *event, QAbstractItemView *view, const QStyleOptionViewItem &option,
                   const QModelIndex &index) override;

private:
    [[nodiscard]] Look lookOf(const QModelIndex &index) const override;

    const JobTableModel &m_model;
    const LossFeed &m_losses;
};

} // namespace gpuperch
