#include "widgets/look/celldelegate.h"

#include "widgets/look/controls.h"
#include "widgets/look/termtips.h"

#include <QHeaderView>
#include <QTableView>
#include <QToolTip>

namespace gpuperch {
namespace {

constexpr int rowHeight = 36;
constexpr int leftPadding = 12;
constexpr int rightPadding = 4;
constexpr int pillPadding = 9;

QFont fontFor(const QStyleOptionViewItem &option, const QModelIndex &index)
{
    QFont font = option.font;
    font.setBold(index.column() == 0);
    return font;
}

void paintPill(QPainter *painter, const QRect &area, const QString &text, const Theme::Tint &tint)
{
    QFont font = painter->font();
    font.setPixelSize(12);
    const QFontMetrics metrics(font);
    QRectF pill(area.left(), 0, std::min(metrics.horizontalAdvance(text) + 2 * pillPadding, area.width()),
                metrics.height() + 6);
    pill.moveTop(area.top() + (area.height() - pill.height()) / 2);

    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);
    painter->setBrush(tint.fill);
    painter->drawRoundedRect(pill, pill.height() / 2, pill.height() / 2);
    painter->setFont(font);
    painter->setPen(tint.text);
    painter->drawText(pill, Qt::AlignCenter, text);
}

} // namespace

QRect CellDelegate::contentOf(const QRect &cell)
{
    return cell.adjusted(leftPadding, 0, -rightPadding, -1);
}

void CellDelegate::paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const
{
    const Theme &theme = Theme::current();
    const Look look = lookOf(index);
    QRect area = contentOf(option.rect);
    const QString text = oneLine(index.data().toString());

    painter->save();
    painter->fillRect(option.rect, option.state & QStyle::State_Selected ? theme.selection : theme.surface);
    painter->fillRect(QRect(option.rect.bottomLeft(), option.rect.bottomRight()), theme.line);
    if (!look.footnote.isEmpty()) {
        const QRect beneath = text.isEmpty() ? area : area.adjusted(0, area.height() / 2 + 1, 0, -1);
        area.adjust(0, 2, 0, 1 - area.height() / 2);
        QFont small = option.font;
        small.setPixelSize(text.isEmpty() ? 12 : 11);
        painter->setFont(small);
        painter->setPen(theme.muted);
        painter->drawText(beneath, Qt::AlignVCenter,
                          painter->fontMetrics().elidedText(look.footnote, Qt::ElideRight, area.width()));
    }
    painter->setFont(fontFor(option, index));
    if (look.pill) {
        paintPill(painter, area, text, theme.tint(*look.pill));
    } else {
        painter->setPen(look.isSecondary ? theme.muted : theme.text);
        painter->drawText(area, Qt::AlignVCenter, painter->fontMetrics().elidedText(text, look.elision, area.width()));
    }
    painter->restore();
}

QSize CellDelegate::sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const
{
    const QFontMetrics metrics(fontFor(option, index));
    return {metrics.horizontalAdvance(index.data().toString()) + leftPadding + rightPadding + 1, metrics.height()};
}

bool CellDelegate::helpEvent(QHelpEvent *event, QAbstractItemView *view, const QStyleOptionViewItem &option,
                             const QModelIndex &index)
{
    const bool isCut = index.isValid() && sizeHint(option, index).width() > option.rect.width();
    const QString text = index.data().toString();
    // The first column holds names.
    const QString tip = plainToolTip(isCut ? text : QString()) + termsToolTip(index.column() == 0 ? QString() : text);
    QToolTip::showText(event->globalPos(), tip, view);
    return !tip.isEmpty();
}

void setUpList(QTableView *table)
{
    table->setSelectionBehavior(QTableView::SelectRows);
    table->setEditTriggers(QTableView::NoEditTriggers);
    table->setShowGrid(false);
    table->setTabKeyNavigation(false);
    table->setHorizontalScrollMode(QTableView::ScrollPerPixel);
    table->setVerticalScrollMode(QTableView::ScrollPerItem);
    table->setContextMenuPolicy(Qt::ActionsContextMenu);
    table->verticalHeader()->hide();
    table->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    table->verticalHeader()->setDefaultSectionSize(rowHeight);
    table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    table->horizontalHeader()->setHighlightSections(false);
    table->horizontalHeader()->setStretchLastSection(true);
}

void shareWidth(QTableView *table, const QList<ColumnWidth> &widths)
{
    int rest = table->viewport()->width();
    int shares = 0;
    for (int column = 0; column < widths.size(); ++column) {
        rest -= table->isColumnHidden(column) ? 0 : widths[column].least;
        shares += table->isColumnHidden(column) ? 0 : widths[column].shareOfRest;
    }
    for (int column = 0; column < widths.size(); ++column)
        table->setColumnWidth(column, widths[column].least + std::max(rest, 0) * widths[column].shareOfRest / shares);
}

} // namespace gpuperch
