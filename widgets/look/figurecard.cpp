#include "widgets/look/figurecard.h"

#include "widgets/look/controls.h"

namespace gpuperch {

FigureCard::FigureCard(const QString &title)
    : m_title(makeLabel(title, role::muted)),
      m_figure(makeLabel({}, role::headline)),
      m_note(makeParagraph({}, role::muted))
{
    setRole(this, "card"_L1);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_figure->setMinimumHeight(28);
    fill(this, column({m_title, m_figure, m_note, nullptr}, 1), 14, 12);
}

void FigureCard::setTitle(const QString &title)
{
    m_title->setText(title);
}

void FigureCard::present(const QString &figure, const QString &note)
{
    m_figure->setText(figure.isEmpty() ? Tr::tr("unknown") : figure);
    setRole(m_figure, figure.isEmpty() ? "absent"_L1 : role::headline);
    m_note->setText(note);
}

} // namespace gpuperch
