#pragma once

#include "models/domain/job.h"
#include "models/rules/metrics/scalars.h"

namespace gpuperch {

/// Returns the value of an option such as --steps or --max_steps in a command, or 0.
[[nodiscard]] qint64 totalStepsIn(const QStringList &command);

/// Reads the tqdm bars in the end of a program's output. Of nested ones it takes the outer, and one that is called
/// "Epoch 3/10" counts as a tenth. A bar that is full says nothing of what follows it.
[[nodiscard]] std::optional<StepProgress> progressInOutput(const QByteArray &tail);

/// Returns how far a curve has come, with the time left at the pace of its latest points.
[[nodiscard]] std::optional<StepProgress> progressOfCurve(const ScalarPoints &points, qint64 totalSteps);

} // namespace gpuperch
