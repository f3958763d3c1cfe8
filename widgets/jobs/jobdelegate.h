#pragma once

#include <QAbstractItemDelegate>

namespace gpuperch {

class JobTableModel;

/// Paints the job table's cells straight from the typed rows, and shows cut-off text as a tooltip.
class JobDelegate : public QAbstractItemDelegate
{
public:
    JobDelegate(const JobTableModel &model, QObject *parent);

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override;
    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override;
    bool helpEvent(QHelpEvent *event, QAbstractItemView *view, const QStyleOptionViewItem &option,
                   const QModelIndex &index) override;

private:
    const JobTableModel &m_model;
};

} // namespace gpuperch
