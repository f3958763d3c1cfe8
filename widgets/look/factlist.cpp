#include "widgets/look/factlist.h"

#include "widgets/look/controls.h"

#include <QGridLayout>

namespace gpuperch {

FactList::FactList() : m_lines(new QGridLayout)
{
    m_lines->setHorizontalSpacing(16);
    m_lines->setVerticalSpacing(6);
    m_lines->setColumnStretch(1, 1);
    fill(this, m_lines);
}

void FactList::setFacts(const Facts &facts)
{
    // Unchanged labels keep what the user has selected in them.
    if (std::exchange(m_facts, facts) == facts)
        return;
    while (const std::unique_ptr<QLayoutItem> item{m_lines->takeAt(0)})
        delete item->widget();
    int line = 0;
    for (const auto &[name, value] : facts) {
        if (value.isEmpty())
            continue;
        if (line > 0)
            m_lines->addWidget(makeRule(), line++, 0, 1, 2);
        m_lines->addWidget(makeLabel(name, role::muted), line, 0, Qt::AlignTop);
        m_lines->addWidget(makeParagraph(value), line++, 1);
    }
}

} // namespace gpuperch
