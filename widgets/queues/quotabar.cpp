#include "widgets/queues/quotabar.h"

#include <QPainterPath>

namespace gpuperch {

void QuotaBar::paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const
{
    CellDelegate::paint(painter, option, index);
    const std::optional<QueueQuota> allowance = m_source(index);
    if (!allowance || !allowance->limit)
        return;

    constexpr qreal height = 10;
    const QRectF cell = contentOf(option.rect);
    const QRectF track(cell.left(), cell.center().y() - height / 2, cell.width(), height);
    const auto whole = static_cast<qreal>(std::max({*allowance->limit, allowance->used, qint64{1}}));
    const auto span = [&](qint64 from, qint64 to) {
        return QRectF(track.left() + track.width() * static_cast<qreal>(from) / whole, track.top(),
                      track.width() * static_cast<qreal>(to - from) / whole, height);
    };
    const Theme &theme = Theme::current();
    QPainterPath outline;
    outline.addRoundedRect(track, 4, 4);
    const auto fillPart = [&](const QRectF &part, const QBrush &brush) {
        QPainterPath path;
        path.addRect(part);
        painter->fillPath(outline.intersected(path), brush);
    };

    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->fillPath(outline, theme.neutral.fill);
    QColor promised = theme.accent;
    promised.setAlphaF(0.35F);
    fillPart(span(0, std::min(allowance->used, *allowance->limit)), promised);
    fillPart(span(0, std::min(allowance->onNodes.value_or(allowance->used), *allowance->limit)), theme.accent);
    if (allowance->used > *allowance->limit) {
        const QRectF excess = span(*allowance->limit, allowance->used);
        fillPart(excess, theme.waiting.fill);
        fillPart(excess, QBrush(theme.waiting.text, Qt::BDiagPattern));
        painter->fillRect(QRectF(excess.left() - 1, track.top() - 3, 2, height + 6), theme.text);
    }
    painter->restore();
}

} // namespace gpuperch
