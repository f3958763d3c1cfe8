#pragma once

#include "widgets/console/gridfont.h"

#include <QAbstractScrollArea>
#include <QClipboard>
#include <QTimer>

namespace gpuperch {

/// The base of the log and terminal views. It shows numbered rows that are added at the end and dropped at the start,
/// paints only the visible ones, follows the end, and lets the user select with the mouse.
class GridView : public QAbstractScrollArea
{
    Q_OBJECT

public:
    /// Returns the whole text, without blank lines at the end.
    [[nodiscard]] QString text() const;
    [[nodiscard]] QString selectedText() const;
    void selectAll();
    void copy(QClipboard::Mode mode = QClipboard::Clipboard) const;

    /// Returns true while the view follows the end. Scrolling up stops that, and scrolling to the end resumes it.
    [[nodiscard]] bool isFollowing() const { return m_isFollowing; }
    void setFollowing(bool isFollowing);
    [[nodiscard]] qint64 topLine() const;

signals:
    void followingChanged(bool isFollowing);
    /// Emitted when the view has caught up with its rows, at most about 40 times a second.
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
    /// Returns a row's text with its line break, if it has one.
    [[nodiscard]] virtual QString wholeLine(qint64 line) const;
    /// Returns the width of the widest row, which determines how far the view scrolls sideways.
    [[nodiscard]] virtual int widestRow() const { return 0; }
    [[nodiscard]] virtual QList<Highlight> highlightsIn(qint64 /*line*/, const GridRow & /*row*/) const { return {}; }

    /// Schedules a refresh. It is cheap enough to call for every change.
    void scheduleRefresh();
    void reveal(qint64 line, int fromColumn, int toColumn);
    [[nodiscard]] bool hasSelection() const { return m_anchor != m_head; }
    void clearSelection();

    [[nodiscard]] const GridFont &gridFont() const { return m_font; }
    /// Returns how many columns and rows fit in the view.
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
    /// Returns the cell under a point.
    [[nodiscard]] Place placeAt(QPoint point) const;
    /// Returns the gap between two cells that is nearest to a point.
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
