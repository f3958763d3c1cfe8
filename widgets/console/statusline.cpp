#include "widgets/console/statusline.h"

#include "widgets/look/controls.h"

namespace gpuperch {

StatusLine::StatusLine() : m_dot(new StatusDot), m_label(makeLabel({}, role::muted))
{
    m_label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    fill(this, row({m_dot, m_label}, 6));
}

void StatusLine::present(Tone tone, const QString &message, const QString &detail)
{
    m_message = oneLine(message);
    m_dot->setTone(tone);
    m_dot->setVisible(!message.isEmpty());
    setAccessibleName(m_message);
    setToolTip(plainToolTip((m_message + u'\n' + oneLine(detail)).trimmed()));
    fit();
}

void StatusLine::resizeEvent(QResizeEvent *)
{
    fit();
}

void StatusLine::fit()
{
    const int room = width() - m_dot->width() - layout()->spacing();
    m_label->setText(m_label->fontMetrics().elidedText(m_message, Qt::ElideRight, room));
}

} // namespace gpuperch
