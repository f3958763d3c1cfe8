#include "widgets/console/logsearchbox.h"

#include "widgets/console/logview.h"
#include "widgets/look/controls.h"

#include <QKeyEvent>
#include <QLineEdit>

namespace gpuperch {

LogSearchBox::LogSearchBox(LogView *view) : m_view(view), m_count(makeLabel({}, role::muted)), m_text(new QLineEdit)
{
    m_text->setPlaceholderText(Tr::tr("Search the log"));
    m_text->setAccessibleName(m_text->placeholderText());
    m_text->setToolTip(Tr::tr("Enter finds the next match, and Shift+Enter the one before."));
    m_text->setClearButtonEnabled(true);
    m_text->setMinimumWidth(110);
    m_text->setMaximumWidth(190);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    setFocusProxy(m_text);
    fill(this, row({m_count, m_text}));
    connect(m_text, &QLineEdit::textChanged, this, [this](const QString &text) {
        m_view->find(text);
        showCount();
    });
    connect(m_view, &LogView::refreshed, this, &LogSearchBox::showCount);
}

void LogSearchBox::keyPressEvent(QKeyEvent *event)
{
    const bool isEnter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (isEnter && event->modifiers().testFlag(Qt::ShiftModifier))
        m_view->findPrevious();
    else if (isEnter)
        m_view->findNext();
    else if (event->key() == Qt::Key_Escape && !m_text->text().isEmpty())
        m_text->clear();
    else
        event->ignore();
}

void LogSearchBox::showCount()
{
    const LogSearch &search = m_view->search();
    if (search.text().isEmpty())
        m_count->clear();
    else if (search.count() == 0)
        m_count->setText(Tr::tr("No matches"));
    else if (search.current())
        m_count->setText(Tr::tr("%L1 of %L2").arg(search.position()).arg(search.count()));
    else
        m_count->setText(Tr::tr("%L1 found").arg(search.count()));
}

} // namespace gpuperch
