#include "widgets/wizard/listeditor.h"

#include "widgets/look/controls.h"
#include "widgets/wizard/bindings.h"
#include "widgets/wizard/problemview.h"

namespace gpuperch {
namespace {

QList<QWidget *> tabStopsIn(const QWidget *row)
{
    QList<QWidget *> stops = row->findChildren<QWidget *>();
    stops.removeIf([row](const QWidget *widget) {
        return !(widget->focusPolicy() & Qt::TabFocus) || widget->focusProxy() || widget->window() != row->window();
    });
    return stops;
}

} // namespace

ListEditor::ListEditor(Draft &draft, Field field, const QString &addTitle, RowMaker makeRow, Access access)
    : m_draft(draft),
      m_field(field),
      m_makeRow(std::move(makeRow)),
      m_access(std::move(access)),
      m_add(makeButton(addTitle, {}, icon(u"muted/plus-lg"_s))),
      m_layout(column({row({m_add, nullptr})}))
{
    fill(this, m_layout);
    connect(m_add, &QPushButton::clicked, this, [this] {
        m_draft.setRevealed(m_field, false);
        m_draft.edit(m_access.append);
        tabStopsIn(m_rows.last()).first()->setFocus();
    });
    follow(draft, this, [this] { matchRows(); });
}

// Rows are bound by position, so removing any item takes away the last row, and the others show their new items.
void ListEditor::matchRows()
{
    const qsizetype count = m_access.count(m_draft.spec());
    while (m_rows.size() > count) {
        m_rows.last()->hide();
        m_rows.takeLast()->deleteLater();
    }
    while (m_rows.size() < count)
        appendRow();
}

void ListEditor::appendRow()
{
    const qsizetype index = m_rows.size();
    QPushButton *remove = makeIconButton(u"x-lg"_s, Tr::tr("Remove"));
    connect(remove, &QPushButton::clicked, this,
            [this, index] { m_draft.edit([&](JobSpec &spec) { m_access.remove(spec, index); }); });
    QHBoxLayout *editors = row({m_makeRow(index), remove}, 4);
    editors->setAlignment(remove, Qt::AlignTop);

    QWidget *widget = fill(new QWidget, column({editors, new ProblemView(m_draft, m_field, index)}, 6));
    m_layout->insertWidget(m_layout->count() - 1, widget);
    m_rows.append(widget);
    // A late child would otherwise come last in the whole window's tab order.
    QWidget *previous = m_add;
    for (QWidget *stop : tabStopsIn(widget) + QWidgetList{m_add})
        setTabOrder(std::exchange(previous, stop), stop);
}

} // namespace gpuperch
