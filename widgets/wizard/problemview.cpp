#include "widgets/wizard/problemview.h"

#include "models/workspace/draft.h"
#include "widgets/look/controls.h"

namespace gpuperch {

ProblemView::ProblemView(Draft &draft, Field field, qsizetype row, QWidget *editor)
    : m_draft(draft), m_field(field), m_row(row), m_editor(editor)
{
    connect(&draft, &Draft::changed, this, [this] { refresh(false); });
    connect(&draft, &Draft::settled, this, [this] { refresh(true); });
}

void ProblemView::refresh(bool mayAppear)
{
    Problems problems = m_draft.problems();
    problems.removeIf([this](const Problem &problem) {
        return problem.field != m_field || problem.row != m_row || !m_draft.isRevealed(problem);
    });
    if (!problems.isEmpty() && !mayAppear && isHidden())
        return;

    Content content;
    if (!problems.isEmpty()) {
        const Problem worst = std::ranges::max(problems, {}, &Problem::severity);
        content.tone = worst.severity == Problem::Warning ? Tone::Waiting : Tone::Bad;
        content.message = worst.message;
        for (const Fix &fix : worst.fixes) {
            content.offers.append({fix.label, [&draft = m_draft, apply = fix.apply] {
                                       draft.edit(apply);
                                       draft.conclude({});
                                   }});
        }
    }
    present(content);
    if (m_editor)
        setTone(m_editor, content.tone);
}

} // namespace gpuperch
