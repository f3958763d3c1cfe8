#include "widgets/look/pagebar.h"

#include "widgets/look/controls.h"
#include "widgets/look/deniedactions.h"
#include "widgets/look/wrappingrow.h"

#include <QGridLayout>
#include <QMenu>

namespace gpuperch {

namespace {

constexpr int toolGap = 6;

int roomFor(const QWidget *tool)
{
    return tool->sizeHint().width() + toolGap;
}

} // namespace

PageBar::PageBar(const QList<QWidget *> &controls)
    : m_grid(new QGridLayout),
      m_controls(row({}, toolGap)),
      m_chips(new QWidget(this)),
      m_foldingButtons(row({}, toolGap)),
      m_more(makeIconButton(u"three-dots"_s, Tr::tr("More buttons"))),
      m_buttons(row({}, toolGap))
{
    // Only a filter box gives up room to the buttons, or takes what they leave.
    for (QWidget *control : controls) {
        if (!(control->sizePolicy().expandingDirections() & Qt::Horizontal))
            control->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
        m_controls->addWidget(control, 1);
    }
    m_more->setMenu(new QMenu(m_more));
    // A denied action's tooltip says why.
    m_more->menu()->setToolTipsVisible(true);
    m_grid->setSpacing(toolGap);
    m_grid->addLayout(m_controls, 0, 0);
    m_grid->addWidget(m_chips, 0, 1);
    m_grid->addLayout(row({nullptr, m_foldingButtons, m_more, m_buttons}, toolGap), 0, 2);
    m_grid->setColumnStretch(0, 1000);
    m_grid->setColumnStretch(2, 1);
    fill(this, m_grid);
    m_chips->hide();
    m_more->hide();
    // It fits itself to the window, and so must not hold the window open.
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void PageBar::setChips(const QList<QWidget *> &chips)
{
    fill(m_chips, wrappingRow(chips, toolGap))->show();
}

void PageBar::addFoldingButton(QAction *action)
{
    QPushButton *button = makeActionButton(action);
    m_foldingButtons->addWidget(button);
    setTabOrder(button, m_more);
    m_folding.append({action, button});
    // The button has just followed its action, which may have brought it out of the menu.
    connect(action, &QAction::changed, this, &PageBar::arrange);
}

void PageBar::addButton(QPushButton *button)
{
    m_buttons->addWidget(button);
}

bool PageBar::event(QEvent *event)
{
    if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest)
        arrange();
    return QWidget::event(event);
}

void PageBar::arrange()
{
    const int room = width() - m_controls->minimumSize().width() - m_buttons->sizeHint().width() - 2 * toolGap;
    const int forChips = m_chips->isHidden() ? 0 : roomFor(m_chips);
    int forButtons = 0;
    for (const auto &[action, button] : std::as_const(m_folding))
        forButtons += action->isVisible() ? roomFor(button) : 0;
    if (const bool isShort = forChips + forButtons > room; std::exchange(m_hasChipsBelow, isShort) != isShort) {
        m_grid->removeWidget(m_chips);
        isShort ? m_grid->addWidget(m_chips, 1, 0, 1, 3) : m_grid->addWidget(m_chips, 0, 1);
    }
    fold(forButtons > room ? room - roomFor(m_more) : room);
}

void PageBar::fold(int room)
{
    QList<QAction *> folded;
    for (const auto &[action, button] : std::as_const(m_folding)) {
        room -= action->isVisible() ? roomFor(button) : 0;
        button->setVisible(action->isVisible() && room >= 0);
        if (action->isVisible() && room < 0)
            folded.append(action);
    }
    if (QMenu *menu = m_more->menu(); menu->actions() != folded) {
        menu->clear();
        menu->addActions(folded);
    }
    m_more->setVisible(!folded.isEmpty());
}

} // namespace gpuperch
