#pragma once

#include <QAbstractButton>

namespace gpuperch {

/// An on/off switch.
class Toggle : public QAbstractButton
{
public:
    Toggle();

protected:
    void paintEvent(QPaintEvent *event) override;
};

} // namespace gpuperch
