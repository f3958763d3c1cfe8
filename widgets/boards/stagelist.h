#pragma once

#include "models/operations/boardsession.h"

#include <QWidget>

namespace gpuperch {

/// The steps from Connect to a curve, in a line, with those that are done marked.
class StageList : public QWidget
{
public:
    StageList();
    void setStage(BoardSession::Stage stage, bool isObstructed);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    BoardSession::Stage m_stage = BoardSession::Stage::Locating;
    bool m_isObstructed = false;
};

} // namespace gpuperch
