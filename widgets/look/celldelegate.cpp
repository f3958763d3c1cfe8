#include "widgets/look/celldelegate.h"

#include "widgets/look/controls.h"
#include "widgets/look/listtable.h"
#include "widgets/look/termtips.h"

#include <QToolTip>

namespace gpuperch {
namespace {

constexpr int leftPadding = 12;
constexpr int rightPadding = 4;
constexpr int pillPadding = 9;
constexpr int pillPixels = 12;

QFont fontFor(const QStyleOptionViewItem &option, const QModelIndex &index, bool isSubordinate)
{
    QFont font = option.font;
    font.setBold(index.column() == 0 && !isSubordinate);
    return font;
}

QFont sized(QFont font, int pixels)
{
    font.setPixelSize(pixels);
    return font;
}

QFont footnoteFont(const QStyleOptionViewItem &option, const QString &textAbove)
{
    return sized(option.font, textAbove.isEmpty() ? 12 : 11);
}

QString shownTextOf(const QString &replacement, const QModelIndex &index)
{
    return oneLine(replacement.isEmpty() ? index.data().toString() : replacement);
}

void paintPill(QPainter *painter, const QRect &area, const QString &text, const Theme::Tint &tint)
{
    const QFont font = sized(painter->font(), pillPixels);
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
    painter->drawText(pill, Qt::AlignCenter, metrics.elidedText(text, Qt::ElideRight, area.width() - pillPadding));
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
    QRect area = contentOf(option.rect).adjusted(look.indent, 0, 0, 0);
    const QString text = shownTextOf(look.text, index);

    painter->save();
    painter->fillRect(option.rect, option.state & QStyle::State_Selected ? theme.selection : theme.surface);
    painter->fillRect(QRect(option.rect.bottomLeft(), option.rect.bottomRight()), theme.line);
    if (!look.footnote.isEmpty()) {
        const QRect beneath = text.isEmpty() ? area : area.adjusted(0, area.height() / 2 + 1, 0, -1);
        area.adjust(0, 2, 0, 1 - area.height() / 2);
        painter->setFont(footnoteFont(option, text));
        painter->setPen(theme.muted);
        painter->drawText(beneath, Qt::AlignVCenter,
                          painter->fontMetrics().elidedText(look.footnote, Qt::ElideRight, area.width()));
    }
    painter->setFont(fontFor(option, index, look.isSubordinate));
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
    const Look look = lookOf(index);
    const QString text = shownTextOf(look.text, index);
    const QFontMetrics metrics(look.pill ? sized(option.font, pillPixels) : fontFor(option, index, look.isSubordinate));
    const int width = std::max(metrics.horizontalAdvance(text) + (look.pill ? 2 * pillPadding : 0),
                               QFontMetrics(footnoteFont(option, text)).horizontalAdvance(look.footnote));
    return {look.indent + width + leftPadding + rightPadding + 2, metrics.height()};
}

bool CellDelegate::helpEvent(QHelpEvent *event, QAbstractItemView *view, const QStyleOptionViewItem &option,
                             const QModelIndex &index)
{
    if (!index.isValid())
        return false;
    const Look look = lookOf(index);
    const QString text = look.text.isEmpty() ? index.data().toString() : look.text;
    QStringList lines =
        sizeHint(option, index).width() > option.rect.width() ? QStringList{text, look.footnote} : QStringList();
    // The first column holds names.
    const bool isName = index.column() == 0;
    if (const auto *table = qobject_cast<ListTable *>(view); table && isName)
        lines += table->crowdedOutOf(index.row());
    lines.removeAll(QString());
    const QString tip = plainToolTip(lines.join(u'\n')) + termsToolTip(isName ? QString() : text);
    QToolTip::showText(event->globalPos(), tip, view);
    return !tip.isEmpty();
}

} // namespace gpuperch
