#pragma once

#include <QObject>

namespace gpuperch {

/// Turns Ctrl+C and a request to terminate into a signal. One at a time.
class Interrupts : public QObject
{
    Q_OBJECT

public:
    Interrupts();
    ~Interrupts() override;

signals:
    void interrupted();
};

} // namespace gpuperch
