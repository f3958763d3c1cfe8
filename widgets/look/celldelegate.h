#pragma once

#include "widgets/look/theme.h"

#include <QAbstractItemDelegate>
#include <QHelpEvent>
#include <QPainter>
#include <Qt>

class QTableView;

namespace gpuperch {

/// Paints the cells of a list, and shows cut-off text and the glossary's explanations as a tooltip.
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
    /// Returns how to paint a cell. The first column is also painted bold.
    [[nodiscard]] virtual Look lookOf(const QModelIndex &index) const = 0;
};

/// Applies the appearance and behaviour that all lists share.
void setUpList(QTableView *table);

struct ColumnWidth
{
    int least = 0;
    int shareOfRest = 0;
};

/// Divides the table's width among its columns. `widths` has an entry for every column, including hidden ones.
void shareWidth(QTableView *table, const QList<ColumnWidth> &widths);

} // namespace gpuperch
