#pragma once

#include "widgets/look/notice.h"

namespace gpuperch {

class Draft;

/// Shows the worst problem of a field, or of one row of it, with its fixes. A new problem waits for a pause in typing;
/// a solved one disappears at once. `draft` must outlive it.
class ProblemView : public Notice
{
    Q_OBJECT

public:
    /// `editor`, if given, is outlined while there is an error.
    ProblemView(Draft &draft, Field field, qsizetype row = -1, QWidget *editor = nullptr);

private:
    void refresh(bool mayAppear);

    Draft &m_draft;
    const Field m_field;
    const qsizetype m_row;
    QWidget *m_editor;
};

} // namespace gpuperch
