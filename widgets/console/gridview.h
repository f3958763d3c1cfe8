#pragma once

#include "widgets/console/gridfont.h"

#include <QAbstractScrollArea>
#include <QClipboard>
#include <QTimer>

namespace gpuperch {

/// What a log and a terminal share: numbered rows that come at the end and go at the start, of which only those in
/// sight are painted; following the end; and selecting with the mouse.
class GridView : public QAbstractScrollArea
{
    Q_OBJECT

public:
    /// All of it, without blank lines at the end.
    [[nodiscard]] QString text() const;
    [[nodiscard]] QString selectedText() const;
    void selectAll();
    void copy(QClipboard::Mode mode = QClipboard::Clipboard) const;

    /// True while it keeps the end in sight. Scrolling up stops that, and scrolling to the end resumes it.
    [[nodiscard]] bool isFollowing() const { return m_isFollowing; }
    void setFollowing(bool isFollowing);
    [[nodiscard]] qint64 topLine() const;

signals:
    void followingChanged(bool isFollowing);
    /// It has caught up with its rows, which it does some 40 times a second at most.
    void refreshed();

protected:
    struct Place
    {
        qint64 line = 0;
        int column = 0;

        bool operator==(const Place &) const = default;
        bool operator<(const Place &other) const { return std::tie(line, column) < std::tie(other.line, other.column); }
    };

    GridView();

    [[nodiscard]] virtual qint64 firstLine() const = 0;
    [[nodiscard]] virtual qint64 endLine() const = 0;
    [[nodiscard]] virtual GridRow rowAt(qint64 line) const = 0;
    /// A row's text with its line break, if it has one.
    [[nodiscard]] virtual QString wholeLine(qint64 line) const;
    /// How far to scroll sideways.
    [[nodiscard]] virtual int widestRow() const { return 0; }
    [[nodiscard]] virtual QList<Highlight> highlightsIn(qint64 /*line*/, const GridRow & /*row*/) const { return {}; }

    /// Cheap enough to call for every change.
    void scheduleRefresh();
    void reveal(qint64 line, int fromColumn, int toColumn);
    [[nodiscard]] bool hasSelection() const { return m_anchor != m_head; }
    void clearSelection();

    [[nodiscard]] const GridFont &gridFont() const { return m_font; }
    /// The columns and rows that fit.
    [[nodiscard]] QSize gridSize() const;
    [[nodiscard]] QRect cellRect(Place place) const;

    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void focusOutEvent(QFocusEvent *event) override;
    void scrollContentsBy(int dx, int dy) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;

private:
    void refresh();
    void extendSelection();
    [[nodiscard]] qint64 lastTopLine() const;
    /// The cell under a point.
    [[nodiscard]] Place placeAt(QPoint point) const;
    /// The gap between two cells that is nearest to a point.
    [[nodiscard]] Place gapAt(QPoint point) const;
    [[nodiscard]] QString textBetween(Place from, Place to) const;

    const GridFont m_font;
    QTimer m_refresh;
    bool m_isRefreshing = false;
    bool m_isFollowing = true;
    qint64 m_topLine = 0;
    qint64 m_scrollOrigin = 0; ///< The line that the scroll bar's 0 stands for.
    Place m_anchor;
    Place m_head;
    QPoint m_pointer;
    QTimer m_drag; ///< Runs while the button is held, to scroll when the pointer is outside.
};

} // namespace gpuperch
