#pragma once

#include "tests/gui/desktop.h"

namespace gpuperch::test {

/// Takes the whole tour as a newcomer would, and fails the test where it does not go on. `onSight` gets each window
/// that is worth a look, with a name for it.
void walkTheTour(
    Desktop &desktop,
    const std::function<void(QWidget *, const QString &)> &onSight = [](QWidget *, const QString &) {});

} // namespace gpuperch::test
