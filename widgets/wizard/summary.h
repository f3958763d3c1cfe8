#pragma once

#include "base/field.h"

#include <QString>

#include <functional>

class QWidget;

// What the wizard shows about the draft as a whole.

namespace gpuperch {

class Draft;
struct JobSpec;

/// Returns a phrase such as "2 GPUs" or "4 workers of 1 GPU each".
[[nodiscard]] QString gpusAskedBy(const JobSpec &spec);

/// Creates a panel of monospaced text that follows the draft, with a button to copy it.
[[nodiscard]] QWidget *makeCodePanel(Draft &draft, const QString &title, const std::function<QString()> &text);

/// Creates a widget that says whether the job can be submitted, and if not, why. `goTo` opens a field's page.
[[nodiscard]] QWidget *makeVerdict(Draft &draft, const std::function<void(Field)> &goTo);

} // namespace gpuperch
