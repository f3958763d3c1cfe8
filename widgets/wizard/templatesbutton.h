#pragma once

#include "models/submit/submitflags.h"

#include <functional>

class QPushButton;
class QWidget;

namespace gpuperch {

/// A menu of the saved templates, to start from or to delete.
[[nodiscard]] QPushButton *makeTemplatesButton(QWidget *window,
                                               const std::function<void(const SubmitLine &)> &onChosen);

} // namespace gpuperch
