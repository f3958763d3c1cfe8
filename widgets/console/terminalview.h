#pragma once

#include "widgets/console/gridview.h"
#include "widgets/console/terminalscreen.h"

namespace gpuperch {

/// A terminal widget that is not tied to a process: output is fed to it, and it emits what is typed. While it has the
/// focus it takes every key from the window's shortcuts, except Ctrl+Tab, which lets the user leave it.
class TerminalView : public GridView
{
    Q_OBJECT

public:
    TerminalView();

    /// Returns the terminal's answers to any questions in the output, such as where the cursor is.
    QByteArray feed(QByteArrayView output);
    /// Returns the size in columns and rows.
    [[nodiscard]] QSize screenSize() const { return m_screen.size(); }
    /// Stops taking input, for when the program has ended. The text can still be scrolled and copied.
    void stopInput();

    [[nodiscard]] QVariant inputMethodQuery(Qt::InputMethodQuery query) const override;

signals:
    void typed(const QByteArray &bytes);
    void screenResized(QSize size);

protected:
    [[nodiscard]] qint64 firstLine() const override { return m_screen.firstLine(); }
    [[nodiscard]] qint64 endLine() const override { return m_screen.screenLine() + m_screen.size().height(); }
    [[nodiscard]] GridRow rowAt(qint64 line) const override { return m_screen.rowAt(line); }

    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void inputMethodEvent(QInputMethodEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;

private:
    [[nodiscard]] bool claims(const QKeyEvent &key) const;
    [[nodiscard]] Place cursorPlace() const;
    void paintCursor(QPainter &painter) const;
    void paste(QClipboard::Mode mode);
    void send(const QByteArray &bytes);

    TerminalScreen m_screen;
    bool m_takesInput = true;
    QString m_composition; ///< What an input method has yet to commit.
    int m_wheelAngle = 0;  ///< The wheel rotation left over after scrolling by whole rows.
};

} // namespace gpuperch
