#include "widgets/wizard/formpage.h"

#include "models/submit/draft.h"
#include "widgets/look/controls.h"
#include "widgets/wizard/problemview.h"

#include <QComboBox>
#include <QLineEdit>

namespace gpuperch {

FormPage::FormPage(Draft &draft, const QString &title, const QString &introduction, QWidget *accessory)
    : m_draft(draft), m_title(title)
{
    QHBoxLayout *heading = row({makeLabel(title, role::title), nullptr});
    if (accessory)
        heading->insertWidget(1, accessory);
    m_lines = column({column({heading, makeParagraph(introduction, role::muted)}, 4)}, 14);
    m_lines->addStretch(1);
    fill(this, m_lines, 16, 14);
}

QWidget *FormPage::add(const QList<Input> &inputs)
{
    QHBoxLayout *editors = row({}, 12);
    QVBoxLayout *line = column({editors}, 6);
    for (const Input &input : inputs) {
        input.editor->setAccessibleName(input.label);
        QVBoxLayout *cell = column({input.editor}, 5);
        if (!input.label.isEmpty())
            cell->insertWidget(0, makeLabel(input.label));
        if (!input.help.isEmpty())
            cell->addWidget(makeParagraph(input.help, role::muted));
        cell->setAlignment(Qt::AlignTop);
        editors->addLayout(cell, 1);
        line->addWidget(new ProblemView(m_draft, input.field, -1, input.editor));
        m_fields.append(input.field);

        const auto *box = qobject_cast<QComboBox *>(input.editor);
        if (const QLineEdit *typing = box ? box->lineEdit() : qobject_cast<QLineEdit *>(input.editor))
            connect(typing, &QLineEdit::textEdited, this,
                    [this, field = input.field] { m_draft.setRevealed(field, true); });
    }
    QWidget *widget = fill(new QWidget, line);
    addWidget(widget);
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
