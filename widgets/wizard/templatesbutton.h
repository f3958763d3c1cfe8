#pragma once

#include "models/formats/flags/submitflags.h"

#include <functional>

class QPushButton;
class QWidget;

namespace gpuperch {

class Draft;

/// Creates a button with a menu of the saved templates, to start from or to delete.
[[nodiscard]] QPushButton *makeTemplatesButton(QWidget *window, const Draft &draft,
                                               const std::function<void(const SubmitLine &)> &onChosen);

} // namespace gpuperch
