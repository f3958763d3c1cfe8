#include "widgets/jobs/jobdelegate.h"

#include "models/jobs/jobtablemodel.h"
#include "widgets/look/controls.h"

#include <QAbstractItemView>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace gpuperch {
namespace {

constexpr int leftPadding = 12;
constexpr int rightPadding = 4;
constexpr int pillPadding = 9;

QFont fontFor(const QStyleOptionViewItem &option, const QModelIndex &index)
{
    QFont font = option.font;
    font.setBold(index.column() == JobTableModel::Name);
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

JobDelegate::JobDelegate(const JobTableModel &model, QObject *parent) : QAbstractItemDelegate(parent), m_model(model) {}

void JobDelegate::paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const
{
    const Theme &theme = Theme::current();
    const Job &job = *m_model.jobAt(index.row());
    const QRect area = option.rect.adjusted(leftPadding, 0, -rightPadding, -1);
    const QString text = oneLine(index.data().toString());

    painter->save();
    painter->fillRect(option.rect, option.state & QStyle::State_Selected ? theme.selection : theme.surface);
    painter->fillRect(QRect(option.rect.bottomLeft(), option.rect.bottomRight()), theme.line);
    painter->setFont(fontFor(option, index));
    if (index.column() == JobTableModel::State) {
        paintPill(painter, area, text, theme.tint(toneOf(job.progress)));
    } else {
        const bool isImage = index.column() == JobTableModel::Image;
        const bool isSecondary = isImage || index.column() == JobTableModel::Message
                                 || (index.column() == JobTableModel::Gpus && hasEnded(job.progress.state));
        painter->setPen(isSecondary ? theme.muted : theme.text);
        // Images share their registry and differ at the end.
        painter->drawText(
            area, Qt::AlignVCenter,
            painter->fontMetrics().elidedText(text, isImage ? Qt::ElideLeft : Qt::ElideRight, area.width()));
    }
    painter->restore();
}

QSize JobDelegate::sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const
{
    const QFontMetrics metrics(fontFor(option, index));
    return {metrics.horizontalAdvance(index.data().toString()) + leftPadding + rightPadding + 1, metrics.height()};
}

bool JobDelegate::helpEvent(QHelpEvent *event, QAbstractItemView *view, const QStyleOptionViewItem &option,
                            const QModelIndex &index)
{
    const bool isCut = index.isValid() && sizeHint(option, index).width() > option.rect.width();
    QToolTip::showText(event->globalPos(), isCut ? plainToolTip(index.data().toString()) : QString(), view);
    return isCut;
}

} // namespace gpuperch
