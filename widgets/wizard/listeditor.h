#pragma once

#include "models/workspace/draft.h"

#include <QWidget>

class QPushButton;
class QVBoxLayout;

namespace gpuperch {

/// Edits a list in `draft`, which must outlive it. Each item has a row with its problem and a button that removes it.
class ListEditor : public QWidget
{
    Q_OBJECT

public:
    using RowMaker = std::function<QLayout *(qsizetype row)>;

    template <typename Item>
    ListEditor(Draft &draft, Field field, QList<Item> JobSpec::*list, const QString &addTitle, RowMaker makeRow,
               const Item &blank = {})
        : ListEditor(draft, field, addTitle, std::move(makeRow),
                     {[list](const JobSpec &spec) { return (spec.*list).size(); },
                      [list, blank](JobSpec &spec) { (spec.*list).append(blank); },
                      [list](JobSpec &spec, qsizetype row) { (spec.*list).removeAt(row); }})
    {
    }

private:
    struct Access
    {
        std::function<qsizetype(const JobSpec &)> count;
        std::function<void(JobSpec &)> append;
        std::function<void(JobSpec &, qsizetype)> remove;
    };

    ListEditor(Draft &draft, Field field, const QString &addTitle, RowMaker makeRow, Access access);

    void matchRows();
    void appendRow();

    Draft &m_draft;
    const Field m_field;
    const RowMaker m_makeRow;
    const Access m_access;
    QPushButton *m_add;
    QVBoxLayout *m_layout;
    QList<QWidget *> m_rows;
};

} // namespace gpuperch
