#include "widgets/look/focusring.h"

#include "widgets/look/theme.h"

#include <QAbstractSpinBox>
#include <QApplication>
#include <QCheckBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPainter>
#include <QTabBar>
#include <QTableView>

namespace gpuperch {

namespace {

/// Lies over the control that is its parent.
class RingOverlay : public QWidget
{
public:
    explicit RingOverlay(QWidget *control) : QWidget(control)
    {
        setObjectName("focusRing");
        setAttribute(Qt::WA_TransparentForMouseEvents);
        setGeometry(control->rect());
        if (const auto *tabs = qobject_cast<QTabBar *>(control))
            connect(tabs, &QTabBar::currentChanged, this, qOverload<>(&QWidget::update));
        if (const auto *table = qobject_cast<QTableView *>(control))
            connect(table->selectionModel(), &QItemSelectionModel::currentChanged, this, qOverload<>(&QWidget::update));
        show();
    }

protected:
    void paintEvent(QPaintEvent *) override
    {
        const Theme &theme = Theme::current();
        const QRectF ring = QRectF(markedPart()).adjusted(1, 1, -1, -1);
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        // The inner line sets the ring off from a button of a similar colour.
        painter.setPen(QPen(theme.surface, 1));
        painter.drawRoundedRect(ring.adjusted(1.5, 1.5, -1.5, -1.5), 4, 4);
        painter.setPen(QPen(theme.focus, 2));
        painter.drawRoundedRect(ring, 5, 5);
    }

private:
    [[nodiscard]] QRect markedPart() const
    {
        if (const auto *tabs = qobject_cast<QTabBar *>(parentWidget()))
            return tabs->tabRect(tabs->currentIndex()).adjusted(2, 3, -2, -4);
        if (qobject_cast<QCheckBox *>(parentWidget()))
            return {0, (height() - 17) / 2, 17, 17};
        const auto *table = qobject_cast<QTableView *>(parentWidget());
        const int row = table ? table->currentIndex().row() : -1;
        if (row < 0)
            return rect();
        const QRect view = table->viewport()->geometry();
        return QRect(view.left(), view.top() + table->rowViewportPosition(row), view.width(), table->rowHeight(row))
               & view;
    }
};

bool movesFocus(const QKeyEvent &event)
{
    const bool isShortcut = event.modifiers() & (Qt::ControlModifier | Qt::AltModifier) && event.key() < Qt::Key_Escape;
    return isShortcut || QList{Qt::Key_Tab, Qt::Key_Backtab, Qt::Key_Up, Qt::Key_Down}.contains(event.key());
}

// Where one types, the caret and the border show the focus already.
bool needsRing(const QWidget *control)
{
    return !control->isWindow() && control->window()->windowType() != Qt::Popup
           && !qobject_cast<const QLineEdit *>(control) && !qobject_cast<const QAbstractSpinBox *>(control)
           && !control->inherits("QQuickWidget");
}

} // namespace

FocusRing::FocusRing(QObject *parent) : QObject(parent)
{
    qApp->installEventFilter(this);
    // A later turn, since the focus also moves while a widget is being destroyed.
    connect(qApp, &QApplication::focusChanged, this, &FocusRing::follow, Qt::QueuedConnection);
}

bool FocusRing::eventFilter(QObject *watched, QEvent *event)
{
    const bool wasInUse = m_isKeyboardInUse;
    if (event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress)
        m_isKeyboardInUse |= movesFocus(*static_cast<QKeyEvent *>(event));
    else if (event->type() == QEvent::MouseButtonPress)
        m_isKeyboardInUse = false;
    else if (event->type() == QEvent::Resize && m_ring && watched == m_ring->parent())
        m_ring->setGeometry(m_ring->parentWidget()->rect());
    if (m_isKeyboardInUse != wasInUse)
        QMetaObject::invokeMethod(this, &FocusRing::follow, Qt::QueuedConnection);
    return false;
}

void FocusRing::follow()
{
    delete m_ring;
    if (QWidget *control = QApplication::focusWidget(); m_isKeyboardInUse && control && needsRing(control))
        m_ring = new RingOverlay(control);
}

} // namespace gpuperch
