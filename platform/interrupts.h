#pragma once

#include <QObject>

namespace gpuperch {

/// Turns Ctrl+C and a request to terminate into a Qt signal on the main thread. Only one may exist at a time.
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
