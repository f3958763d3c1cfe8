#include "widgets/wall/wallpainter.h"

#include "models/workspace/wallfeed.h"
#include "widgets/look/theme.h"

#include <QPainter>
#include <QPainterPath>
#include <QWidget>

namespace gpuperch {
namespace {

// All sizes are those on a 1920 × 1080 screen. The smallest text is then 15 mm high on one of 55 inches.
constexpr double wallMargin = 40;
constexpr double wallGap = 28;
constexpr double wallPadding = 36;
constexpr double wallHeadingHeight = 84;
constexpr double wallLineHeight = 96;
constexpr double wallPoolHeight = 96;
constexpr double wallRestHeight = 44;
constexpr int headingSize = 52;
constexpr int lineSize = 40;
constexpr int noteSize = 30;

class WallPainter
{
public:
    WallPainter(QWidget &widget, const WallContent &content) : m_painter(&widget), m_content(content)
    {
        const double scale = std::sqrt(widget.width() / 1920.0 * widget.height() / 1080.0);
        m_painter.fillRect(widget.rect(), widget.palette().window());
        m_painter.setRenderHint(QPainter::Antialiasing);
        m_painter.scale(scale, scale);
        m_rest = QRectF(QPointF(), widget.size() / scale).adjusted(wallMargin, 16, -wallMargin, -wallMargin);
    }

    void paint(const QString &time)
    {
        const QRectF header = takeTop(m_rest, 88);
        write(header, time, 56, m_theme.text, Qt::AlignRight, QFont::DemiBold);
        write(header.adjusted(0, 0, -220, 0), m_content.title, lineSize, m_theme.muted);
        if (!m_content.isLive) {
            card(m_rest, m_theme.waiting.fill);
            setFont(64, QFont::DemiBold, m_theme.waiting.text);
            m_painter.drawText(m_rest.adjusted(100, 0, -100, 0), Qt::AlignCenter | Qt::TextWordWrap, m_content.trouble);
            return;
        }
        if (!m_content.trouble.isEmpty()) {
            const QRectF banner = takeTop(m_rest, 80, wallGap);
            card(banner, m_theme.waiting.fill);
            write(banner.adjusted(wallPadding, 0, -wallPadding, 0), m_content.trouble, lineSize, m_theme.waiting.text,
                  Qt::AlignLeft, QFont::DemiBold);
        }
        QRectF left = m_rest;
        if (m_rest.width() > m_rest.height()) {
            left.setWidth(m_rest.width() * 0.38);
            m_rest.setLeft(left.right() + wallGap);
        } else {
            left = takeTop(m_rest, m_rest.height() * 0.42, wallGap);
        }
        paintFree(left);
        paintLists();
    }

private:
    static QRectF takeTop(QRectF &area, double height, double gap = 0)
    {
        const QRectF top(area.topLeft(), QSizeF(area.width(), height));
        area.setTop(top.bottom() + gap);
        return top;
    }

    static double heightForLines(qsizetype count)
    {
        return wallPadding + wallHeadingHeight + wallLineHeight * static_cast<double>(count);
    }

    /// Returns how many of `count` rows fit. If not all do, that leaves room to say so.
    static qsizetype fitting(qsizetype count, double rowHeight, const QRectF &area)
    {
        const bool fitsAll = rowHeight * static_cast<double>(count) <= area.height() + 1;
        return fitsAll ? count : std::max<qsizetype>(0, qFloor((area.height() - wallRestHeight) / rowHeight));
    }

    void setFont(int size, QFont::Weight weight, const QColor &color)
    {
        QFont font = m_painter.font();
        font.setPixelSize(size);
        font.setWeight(weight);
        font.setHintingPreference(QFont::PreferNoHinting);
        m_painter.setFont(font);
        m_painter.setPen(color);
    }

    /// Returns the width that the text took.
    double write(const QRectF &area, const QString &text, int size, const QColor &color,
                 Qt::Alignment alignment = Qt::AlignLeft, QFont::Weight weight = QFont::Normal)
    {
        setFont(size, weight, color);
        const QFontMetricsF metrics(m_painter.font());
        const QString shown = metrics.elidedText(text, Qt::ElideRight, area.width());
        m_painter.drawText(area, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextDontClip, shown);
        return metrics.horizontalAdvance(shown);
    }

    QRectF card(const QRectF &area, const QColor &fill)
    {
        m_painter.setPen(QPen(m_theme.line, 2));
        m_painter.setBrush(fill);
        m_painter.drawRoundedRect(area, 22, 22);
        return area.adjusted(wallPadding, wallPadding / 2, -wallPadding, -wallPadding / 2);
    }

    void writeRest(QRectF &area, qsizetype count)
    {
        if (count > 0)
            write(takeTop(area, wallRestHeight), Tr::tr("and %1 more").arg(count), noteSize, m_theme.muted);
    }

    void paintFree(const QRectF &whole)
    {
        QRectF area = card(whole, m_theme.surface);
        const double poolsHeight = wallPoolHeight * static_cast<double>(std::min<qsizetype>(m_content.pools.size(), 5));
        const double figureHeight = std::clamp(area.height() - poolsHeight - 110, 200.0, 440.0);
        const QString figure = m_content.free ? QString::number(*m_content.free) : u"?"_s;
        const double size = std::min(figureHeight, area.width() / (0.75 * static_cast<double>(figure.size())));
        const QColor color = !m_content.free      ? m_theme.muted
                             : m_content.free > 0 ? m_theme.good.text
                                                  : m_theme.waiting.text;
        write(takeTop(area, figureHeight), figure, qRound(size), color, Qt::AlignHCenter, QFont::Bold);
        write(takeTop(area, 64, 40), m_content.freeCaption, m_content.free ? headingSize : noteSize, m_theme.text,
              Qt::AlignHCenter, QFont::DemiBold);
        const qsizetype shown = fitting(m_content.pools.size(), wallPoolHeight, area);
        for (const WallContent::Pool &pool : m_content.pools.mid(0, shown))
            paintPool(takeTop(area, wallPoolHeight), pool);
        writeRest(area, m_content.pools.size() - shown);
    }

    void paintPool(QRectF area, const WallContent::Pool &pool)
    {
        const QRectF line = takeTop(area, 52, 4);
        const double taken = write(line, pool.text, 36, pool.free > 0 ? m_theme.good.text : m_theme.muted,
                                   Qt::AlignRight, QFont::DemiBold);
        write(line.adjusted(0, 0, -taken - 20, 0), pool.name, 36, m_theme.text);
        const QRectF bar = takeTop(area, 20);
        QPainterPath outline;
        outline.addRoundedRect(bar, 10, 10);
        m_painter.fillPath(outline, m_theme.neutral.fill);
        const auto total = static_cast<double>(std::max<qint64>(pool.used + pool.free + pool.unavailable, 1));
        const auto fillPart = [&](qint64 from, qint64 count, const QColor &color) {
            QPainterPath part;
            part.addRect(bar.left() + bar.width() * static_cast<double>(from) / total, bar.top(),
                         bar.width() * static_cast<double>(count) / total, bar.height());
            m_painter.fillPath(outline & part, color);
        };
        fillPart(0, pool.free, m_theme.good.text);
        fillPart(pool.free + pool.used, pool.unavailable, m_theme.bad.text);
    }

    // Each list gets the room that it needs, or at least half.
    void paintLists()
    {
        const double room = m_rest.height() - wallGap;
        const double alertsHeight = std::min(heightForLines(m_content.alerts.size()),
                                             std::max(room / 2, room - heightForLines(m_content.waiterCount)));
        paintList(takeTop(m_rest, room - alertsHeight, wallGap), m_content.queueTitle, m_content.waiters,
                  m_content.waiterCount, false);
        paintList(m_rest, m_content.alertsTitle, m_content.alerts, m_content.alerts.size(), true);
    }

    void paintList(const QRectF &whole, const QString &heading, const QList<WallContent::Line> &lines, qsizetype count,
                   bool isMarked)
    {
        QRectF area = card(whole, m_theme.surface);
        const QRectF top = takeTop(area, wallHeadingHeight);
        const qsizetype shown = std::min<qsizetype>(lines.size(), qFloor((area.height() + 1) / wallLineHeight));
        const double taken = write(top, shown < count ? Tr::tr("the first %1").arg(shown) : QString(), noteSize,
                                   m_theme.muted, Qt::AlignRight);
        write(top.adjusted(0, 0, -taken - 20, 0), heading, headingSize, count > 0 ? m_theme.text : m_theme.muted,
              Qt::AlignLeft, QFont::DemiBold);
        for (const WallContent::Line &line : lines.mid(0, shown)) {
            QRectF row = takeTop(area, wallLineHeight);
            const QColor color = !isMarked ? m_theme.text : line.isGrave ? m_theme.bad.text : m_theme.waiting.text;
            const QRectF first = takeTop(row, 50);
            const double aside = write(first, line.aside, 36, m_theme.muted, Qt::AlignRight);
            write(first.adjusted(0, 0, -aside - 20, 0), line.title, lineSize, color, Qt::AlignLeft, QFont::DemiBold);
            write(takeTop(row, 36), line.note, noteSize, m_theme.muted);
        }
    }

    QPainter m_painter;
    const WallContent &m_content;
    const Theme &m_theme = Theme::current();
    QRectF m_rest;
};

} // namespace

void paintWall(QWidget &widget, const WallContent &content, const QString &time)
{
    WallPainter(widget, content).paint(time);
}

} // namespace gpuperch
