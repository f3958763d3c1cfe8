#pragma once

#include "models/operations/boardsession.h"

#include <QWidget>

namespace gpuperch {

/// Shows in one line the stages from clicking Connect to seeing a curve, and marks those that are done.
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
