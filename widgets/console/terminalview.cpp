#include "widgets/console/terminalview.h"

#include "base/text.h"
#include "widgets/look/theme.h"

#include <QGuiApplication>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QScrollBar>

namespace gpuperch {
namespace {

constexpr QKeyCombination copyKeys(Qt::ControlModifier | Qt::ShiftModifier, Qt::Key_C);
constexpr QKeyCombination pasteKeys(Qt::ControlModifier | Qt::ShiftModifier, Qt::Key_V);
constexpr int wheelAnglePerRow = 40;

} // namespace

TerminalView::TerminalView()
{
    setAccessibleName(Tr::tr("Terminal"));
    setAttribute(Qt::WA_InputMethodEnabled);
    setInputMethodHints(Qt::ImhNoAutoUppercase | Qt::ImhNoPredictiveText);
    // A bar that came and went would change the number of columns.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalScrollBar()->setStyleSheet(u"QScrollBar::handle:disabled { background: transparent; }"_s);
    connect(this, &GridView::refreshed, this, [this] {
        verticalScrollBar()->setEnabled(verticalScrollBar()->maximum() > 0);
        if (hasFocus())
            updateMicroFocus(Qt::ImCursorRectangle);
    });
}

QByteArray TerminalView::feed(QByteArrayView output)
{
    const bool wasAlternate = m_screen.isAlternate();
    const QByteArray answers = m_screen.feed(output);
    if (m_screen.isAlternate() != wasAlternate) {
        clearSelection();
        setFollowing(true);
    }
    scheduleRefresh();
    return answers;
}

void TerminalView::stopInput()
{
    m_takesInput = false;
    scheduleRefresh();
}

QVariant TerminalView::inputMethodQuery(Qt::InputMethodQuery query) const
{
    return query == Qt::ImCursorRectangle ? cellRect(cursorPlace()) : GridView::inputMethodQuery(query);
}

bool TerminalView::event(QEvent *event)
{
    const QEvent::Type type = event->type();
    if (type == QEvent::FocusIn || type == QEvent::FocusOut)
        viewport()->update();
    if ((type != QEvent::ShortcutOverride && type != QEvent::KeyPress) || !claims(*static_cast<QKeyEvent *>(event)))
        return GridView::event(event);
    event->accept();
    // QWidget would take Tab to move the focus.
    if (type == QEvent::KeyPress)
        keyPressEvent(static_cast<QKeyEvent *>(event));
    return true;
}

void TerminalView::paintEvent(QPaintEvent *event)
{
    GridView::paintEvent(event);
    QPainter painter(viewport());
    if (!m_composition.isEmpty()) {
        GridRow composed;
        composed.appendText(m_composition, {.isUnderlined = true});
        gridFont().paint(painter, cellRect(cursorPlace()).topLeft(), composed, 0, composed.columns(),
                         {{0, composed.columns(), Theme::current().selection}});
    } else if (m_takesInput && m_screen.isCursorVisible()) {
        paintCursor(painter);
    }
}

void TerminalView::resizeEvent(QResizeEvent *event)
{
    const QSize before = m_screen.size();
    m_screen.resize(gridSize());
    GridView::resizeEvent(event);
    if (m_screen.size() != before)
        emit screenResized(m_screen.size());
}

void TerminalView::keyPressEvent(QKeyEvent *event)
{
    const QKeyCombination keys = event->keyCombination();
    if (keys == copyKeys || keys == (Qt::CTRL | Qt::Key_Insert)
        || (!m_takesInput && event->matches(QKeySequence::Copy)))
        copy();
    else if (keys == pasteKeys || keys == (Qt::SHIFT | Qt::Key_Insert))
        paste(QClipboard::Clipboard);
    else if (keys == (Qt::SHIFT | Qt::Key_PageUp))
        verticalScrollBar()->triggerAction(QAbstractSlider::SliderPageStepSub);
    else if (keys == (Qt::SHIFT | Qt::Key_PageDown))
        verticalScrollBar()->triggerAction(QAbstractSlider::SliderPageStepAdd);
    else if (claims(*event))
        send(m_screen.press(*event));
    else
        GridView::keyPressEvent(event);
}

void TerminalView::inputMethodEvent(QInputMethodEvent *event)
{
    m_composition = m_takesInput ? event->preeditString() : QString();
    send(event->commitString().toUtf8());
    scheduleRefresh();
}

void TerminalView::mousePressEvent(QMouseEvent *event)
{
    if (event->button() == Qt::MiddleButton)
        paste(QClipboard::Selection);
    else
        GridView::mousePressEvent(event);
}

void TerminalView::wheelEvent(QWheelEvent *event)
{
    if (!m_screen.isAlternate()) {
        GridView::wheelEvent(event);
        return;
    }
    // A full-screen program does its own scrolling.
    m_wheelAngle += event->angleDelta().y();
    const QKeyEvent arrow(QEvent::KeyPress, m_wheelAngle > 0 ? Qt::Key_Up : Qt::Key_Down, Qt::NoModifier);
    send(m_screen.press(arrow).repeated(qAbs(m_wheelAngle / wheelAnglePerRow)));
    m_wheelAngle %= wheelAnglePerRow;
}

void TerminalView::contextMenuEvent(QContextMenuEvent *event)
{
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(Tr::tr("Copy"), copyKeys, this, [this] { copy(); })->setEnabled(hasSelection());
    menu->addAction(Tr::tr("Paste"), pasteKeys, this, [this] { paste(QClipboard::Clipboard); })
        ->setEnabled(m_takesInput);
    menu->addAction(Tr::tr("Select all"), this, &TerminalView::selectAll);
    menu->popup(event->globalPos());
}

bool TerminalView::claims(const QKeyEvent &key) const
{
    const bool isTab = key.key() == Qt::Key_Tab || key.key() == Qt::Key_Backtab;
    return m_takesInput && !(isTab && key.modifiers().testFlag(Qt::ControlModifier));
}

GridView::Place TerminalView::cursorPlace() const
{
    const QPoint cursor = m_screen.cursor();
    return {m_screen.screenLine() + cursor.y(), cursor.x()};
}

void TerminalView::paintCursor(QPainter &painter) const
{
    const Theme &theme = Theme::current();
    const Place place = cursorPlace();
    const GridRow row = rowAt(place.line);
    QRect area = cellRect(place);
    area.setWidth(area.width() * row.widthAt(place.column));
    if (!hasFocus()) {
        painter.setPen(theme.muted);
        painter.drawRect(area.adjusted(0, 0, -1, -1));
    } else if (m_screen.cursorShape() == TerminalScreen::CursorShape::Bar) {
        painter.fillRect(area.x(), area.y(), 2, area.height(), theme.text);
    } else if (m_screen.cursorShape() == TerminalScreen::CursorShape::Underline) {
        painter.fillRect(area.x(), area.bottom() - 1, area.width(), 2, theme.text);
    } else {
        GridRow covered;
        covered.appendText(row.textAt(place.column), {.isReversed = true});
        painter.fillRect(area, theme.text);
        gridFont().paint(painter, area.topLeft(), covered, 0, 1);
    }
}

void TerminalView::paste(QClipboard::Mode mode)
{
    send(m_screen.paste(QGuiApplication::clipboard()->text(mode)));
}

void TerminalView::send(const QByteArray &bytes)
{
    if (bytes.isEmpty() || !m_takesInput)
        return;
    clearSelection();
    setFollowing(true);
    emit typed(bytes);
}

} // namespace gpuperch
