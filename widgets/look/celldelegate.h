#pragma once

#include "widgets/look/theme.h"

#include <QAbstractItemDelegate>
#include <QHelpEvent>
#include <QPainter>
#include <Qt>

class QTableView;

namespace gpuperch {

/// Paints the cells of a list, and shows cut-off text as a tooltip.
class CellDelegate : public QAbstractItemDelegate
{
public:
    using QAbstractItemDelegate::QAbstractItemDelegate;

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override;
    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override;
    bool helpEvent(QHelpEvent *event, QAbstractItemView *view, const QStyleOptionViewItem &option,
                   const QModelIndex &index) override;

protected:
    struct Look
    {
        std::optional<Tone> pill;
        bool isSecondary = false;
        Qt::TextElideMode elision = Qt::ElideRight;
        QString footnote; ///< A smaller line beneath.
    };

    [[nodiscard]] static QRect contentOf(const QRect &cell);
    /// The first column is bold besides.
    [[nodiscard]] virtual Look lookOf(const QModelIndex &index) const = 0;
};

/// Gives a table the look and manners that all lists share.
void setUpList(QTableView *table);

struct ColumnWidth
{
    int least = 0;
    int shareOfRest = 0;
};

/// `widths` are those of all its columns, hidden ones too.
void shareWidth(QTableView *table, const QList<ColumnWidth> &widths);

} // namespace gpuperch
