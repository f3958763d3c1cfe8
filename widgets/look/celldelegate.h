#pragma once

#include "widgets/look/theme.h"

#include <QAbstractItemDelegate>
#include <QHelpEvent>
#include <QPainter>
#include <Qt>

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
        QString text;     ///< If set, it is shown in place of the model's.
        int indent = 0;
        bool isSubordinate = false; ///< It is in the first column, but is not to be bold.
    };

    [[nodiscard]] static QRect contentOf(const QRect &cell);
    /// Returns how to paint a cell. The first column is also painted bold.
    [[nodiscard]] virtual Look lookOf(const QModelIndex &index) const = 0;
};

} // namespace gpuperch
