#include "widgets/look/wrappingrow.h"

#include <QWidget>

namespace gpuperch {

namespace {

class WrappingLayout final : public QLayout
{
public:
    WrappingLayout() = default;
    ~WrappingLayout() override { qDeleteAll(m_items); }
    Q_DISABLE_COPY_MOVE(WrappingLayout)

    void beginRightGroup() { m_leftCount = m_items.size(); }

    void addItem(QLayoutItem *item) override { m_items.append(item); }
    [[nodiscard]] int count() const override { return static_cast<int>(m_items.size()); }
    [[nodiscard]] QLayoutItem *itemAt(int index) const override { return m_items.value(index); }
    QLayoutItem *takeAt(int index) override
    {
        if (index < 0 || index >= m_items.size())
            return nullptr;
        m_leftCount -= index < m_leftCount ? 1 : 0;
        return m_items.takeAt(index);
    }

    [[nodiscard]] Qt::Orientations expandingDirections() const override { return Qt::Horizontal; }
    [[nodiscard]] bool hasHeightForWidth() const override { return true; }
    [[nodiscard]] int heightForWidth(int width) const override
    {
        const QSize margins = QSize(0, 0).grownBy(contentsMargins());
        int height = -spacing();
        for (const Line &line : linesFor(width - margins.width()))
            height += heightOf(line) + spacing();
        return std::max(height, 0) + margins.height();
    }

    [[nodiscard]] QSize sizeHint() const override
    {
        const Line all = shownOf(m_items);
        return QSize(widthOf(all), heightOf(all)).grownBy(contentsMargins());
    }

    [[nodiscard]] QSize minimumSize() const override
    {
        QSize size(0, 0);
        for (const QLayoutItem *item : shownOf(m_items))
            size = size.expandedTo({widthOf(item), item->sizeHint().height()});
        return size.grownBy(contentsMargins());
    }

    void setGeometry(const QRect &rect) override
    {
        QLayout::setGeometry(rect);
        const QRect area = contentsRect();
        int top = area.top();
        for (const Line &line : linesFor(area.width())) {
            place(line, {area.left(), top, area.width(), heightOf(line)});
            top += heightOf(line) + spacing();
        }
    }

private:
    using Line = QList<QLayoutItem *>;

    [[nodiscard]] static bool expands(const QLayoutItem *item)
    {
        return item->widget()->sizePolicy().horizontalPolicy() & QSizePolicy::ExpandFlag;
    }

    [[nodiscard]] static Line shownOf(Line items)
    {
        items.removeIf(std::mem_fn(&QLayoutItem::isEmpty));
        return items;
    }

    [[nodiscard]] static int widthOf(const QLayoutItem *item)
    {
        return (expands(item) ? item->minimumSize() : item->sizeHint()).width();
    }

    [[nodiscard]] int widthOf(const Line &line) const
    {
        int width = -spacing();
        for (const QLayoutItem *item : line)
            width += widthOf(item) + spacing();
        return std::max(width, 0);
    }

    [[nodiscard]] static int heightOf(const Line &line)
    {
        int height = 0;
        for (const QLayoutItem *item : line)
            height = std::max(height, item->sizeHint().height());
        return height;
    }

    [[nodiscard]] QList<Line> linesFor(int width) const
    {
        if (const Line all = shownOf(m_items); widthOf(all) <= width)
            return {all};
        QList<Line> lines;
        for (const Line &group : {m_items.mid(0, m_leftCount), m_items.mid(m_leftCount)}) {
            bool beginsLine = true;
            for (QLayoutItem *item : shownOf(group)) {
                if (std::exchange(beginsLine, false) || widthOf(lines.last() + Line{item}) > width)
                    lines.emplace_back();
                lines.last().append(item);
            }
        }
        return lines;
    }

    void place(const Line &line, const QRect &area) const
    {
        int spare = std::max(area.width() - widthOf(line), 0);
        int left = area.left();
        for (QLayoutItem *item : line) {
            if (m_items.indexOf(item) >= m_leftCount)
                left += std::exchange(spare, 0);
            const int more = expands(item) ? std::min(spare, item->maximumSize().width() - widthOf(item)) : 0;
            const int height = item->sizeHint().height();
            item->setGeometry({left, area.top() + (area.height() - height) / 2, widthOf(item) + more, height});
            spare -= more;
            left += widthOf(item) + more + spacing();
        }
    }

    QList<QLayoutItem *> m_items;
    qsizetype m_leftCount = INT_MAX;
};

} // namespace

QLayout *wrappingRow(const QList<QWidget *> &widgets, int spacing)
{
    auto *layout = new WrappingLayout;
    layout->setContentsMargins({});
    layout->setSpacing(spacing);
    for (QWidget *widget : widgets)
        widget ? layout->addWidget(widget) : layout->beginRightGroup();
    return layout;
}

} // namespace gpuperch
