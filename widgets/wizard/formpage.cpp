#include "widgets/wizard/formpage.h"

#include "models/workspace/draft.h"
#include "widgets/look/controls.h"
#include "widgets/wizard/problemview.h"

#include <QComboBox>
#include <QLineEdit>

namespace gpuperch {

FormPage::FormPage(Draft &draft, const QString &title, const QString &introduction, QWidget *accessory)
    : m_draft(draft), m_title(title), m_unoffered(new QWidget(this))
{
    m_unoffered->hide();
    QHBoxLayout *heading = row({makeLabel(title, role::title), nullptr});
    if (accessory)
        heading->insertWidget(1, accessory);
    m_lines = column({column({heading, makeParagraph(introduction, role::muted)}, 4)}, 14);
    m_lines->addStretch(1);
    fill(this, m_lines, 16, 14);
    // Wider fields would only put their buttons far from their labels.
    setMaximumWidth(1000);
}

QWidget *FormPage::add(const QList<Input> &inputs)
{
    QHBoxLayout *editors = row({}, 12);
    QVBoxLayout *line = column({editors}, 6);
    for (const Input &input : inputs) {
        m_fields.append(input.field);
        // A pasted command may still set it, and its problem has the button that takes it out.
        if (!m_draft.capabilities().supports(input.field)) {
            input.editor->setParent(m_unoffered);
            addWidget(new ProblemView(m_draft, input.field, -1));
            continue;
        }
        input.editor->setAccessibleName(input.label);
        QVBoxLayout *cell = column({input.editor}, 5);
        if (!input.label.isEmpty())
            cell->insertWidget(0, makeLabel(input.label));
        if (!input.help.isEmpty())
            cell->addWidget(makeParagraph(input.help, role::muted));
        cell->setAlignment(Qt::AlignTop);
        editors->addLayout(cell, 1);
        line->addWidget(new ProblemView(m_draft, input.field, -1, input.editor));

        const auto *box = qobject_cast<QComboBox *>(input.editor);
        if (const QLineEdit *typing = box ? box->lineEdit() : qobject_cast<QLineEdit *>(input.editor))
            connect(typing, &QLineEdit::textEdited, this,
                    [this, field = input.field] { m_draft.setRevealed(field, true); });
    }
    QWidget *widget = fill(new QWidget, line);
    if (editors->count() > 0)
        addWidget(widget);
    else
        widget->setParent(m_unoffered);
    return widget;
}

void FormPage::addWidget(QWidget *widget, bool expands)
{
    m_lines->insertWidget(m_lines->count() - 1, widget, expands ? 1000 : 0);
}

void FormPage::focusFirstInput()
{
    const QList<QLineEdit *> editors = findChildren<QLineEdit *>();
    const auto first =
        std::ranges::find_if(editors, [this](const QLineEdit *editor) { return editor->isVisibleTo(this); });
    if (first != editors.end())
        (*first)->setFocus(Qt::TabFocusReason);
}

} // namespace gpuperch
