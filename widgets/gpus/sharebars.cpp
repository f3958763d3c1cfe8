#include "widgets/gpus/sharebars.h"

#include "models/rules/capacity/teamaccount.h"
#include "widgets/look/controls.h"

#include <QPainter>

namespace gpuperch {
namespace {

constexpr int barRowHeight = 30;
constexpr qsizetype mostBars = 12;

// A quota also counts the pods that wait for a node.
double reservedOf(const ShareAccount &share, const QuotaGate &gate, const QList<Queue> &queues)
{
    const GpuLimit limit = gate.limits.value(0);
    for (const Queue &queue : queues) {
        const auto allowance = std::ranges::find(queue.allowances, share.unit.resource, &QueueQuota::resource);
        if (queue.kind == Queue::Quota && queue.name == limit.name && queue.nameSpace == limit.nameSpace
            && allowance != queue.allowances.end())
            return static_cast<double>(allowance->used) / 1000 - share.used;
    }
    return 0;
}

} // namespace

ShareBars::ShareBars(const QString &title)
{
    setAccessibleName(title);
}

void ShareBars::present(const QList<ShareAccount> &shares, const QList<PoolAccount> &resources,
                        const QList<Queue> &queues, bool everybody)
{
    const Unit mainUnit = resources.value(0, {shares.value(0).unit}).unit;
    QList<ShareAccount> ranked = shares;
    std::ranges::stable_sort(ranked, {}, [&mainUnit](const ShareAccount &share) {
        return std::tuple(share.unit != mainUnit, share.unit.resource, share.unit.kind, -share.used);
    });
    m_bars.clear();
    QStringList description;
    for (const ShareAccount &share : ranked.mid(0, mostBars)) {
        const QuotaGate gate = gatesOf(share.name, share.unit.resource, queues).value(0);
        const std::optional<double> quota = gate.gpus();
        const auto pool = std::ranges::find(resources, share.unit, &PoolAccount::unit);
        const double largest = std::ranges::find(ranked, share.unit, &ShareAccount::unit)->used;
        const std::optional<qint64> total = pool == resources.end() ? std::nullopt : pool->tally.total;
        const double whole = quota.value_or(total ? static_cast<double>(*total) : largest);
        QString amount =
            quota
                ? (gate.isShared() ? Tr::tr("%1 of %2 shared") : Tr::tr("%1 of %2 allowed")).arg(share.used).arg(*quota)
            : total ? Tr::tr("%1 of all %2").arg(share.used).arg(*total)
                    : QString::number(share.used);
        if (const double reserved = reservedOf(share, gate, queues); reserved > 0)
            amount = Tr::tr("%1, %2 more reserved").arg(amount).arg(reserved);
        const Bar bar{share.name.isEmpty() ? Tr::tr("unknown") : oneLine(share.name, 100),
                      share.used > 0 ? share.used / std::max(whole, share.used) : 0,
                      share.unit == mainUnit ? amount : u"%1 × %2"_s.arg(amount, share.unit.title()),
                      share.waiting > 0 ? Tr::tr("%1 wanted").arg(share.waiting) : QString()};
        m_bars.append(bar);
        description.append(u"%1: %2 %3"_s.arg(bar.name, bar.amount, bar.waiting).trimmed());
    }
    const QString absence = everybody ? Tr::tr("Nobody holds a GPU.") : Tr::tr("No job that you may see holds a GPU.");
    m_footnote = shares.isEmpty()           ? absence
                 : shares.size() > mostBars ? Tr::tr("and %1 more").arg(shares.size() - mostBars)
                                            : QString();
    setAccessibleDescription(shares.isEmpty() ? absence : description.join(u'\n'));
    setFixedHeight(static_cast<int>(m_bars.size() + (m_footnote.isEmpty() ? 0 : 1)) * barRowHeight);
    update();
}

void ShareBars::paintEvent(QPaintEvent *)
{
    const Theme &theme = Theme::current();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const auto widthOf = [this](QString Bar::*text) {
        int widest = 0;
        for (const Bar &bar : std::as_const(m_bars))
            widest = std::max(widest, fontMetrics().horizontalAdvance(bar.*text));
        return widest == 0 ? 0 : std::min(widest + 15, width() * (text == &Bar::amount ? 9 : 5) / 20);
    };
    const int nameWidth = widthOf(&Bar::name);
    const int amountWidth = widthOf(&Bar::amount);
    const int waitingWidth = widthOf(&Bar::waiting);
    const int trackWidth = width() - nameWidth - amountWidth - waitingWidth;
    int top = 0;
    const auto write = [&](int left, int room, const QString &text, const QColor &color) {
        painter.setPen(color);
        painter.drawText(QRect(left, top, room, barRowHeight), Qt::AlignVCenter,
                         fontMetrics().elidedText(text, Qt::ElideRight, room));
    };
    for (const Bar &bar : std::as_const(m_bars)) {
        if (top > 0)
            painter.fillRect(0, top, width(), 1, theme.line);
        write(0, nameWidth - 12, bar.name, theme.text);
        write(nameWidth + trackWidth + 14, amountWidth - 12, bar.amount, theme.text);
        write(width() - waitingWidth + 14, waitingWidth - 12, bar.waiting, theme.muted);
        const QRectF track(nameWidth, top + 11, trackWidth, 9);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme.line);
        painter.drawRoundedRect(track, 4, 4);
        painter.setBrush(theme.accent);
        if (bar.filled > 0)
            painter.drawRoundedRect(
                QRectF(track.topLeft(), QSizeF(std::max(4.0, bar.filled * trackWidth), track.height())), 4, 4);
        top += barRowHeight;
    }
    write(0, width(), m_footnote, theme.muted);
}

} // namespace gpuperch
