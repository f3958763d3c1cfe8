#pragma once

#include "models/domain/plan.h"

// How a sweep's values get into a run's name and command, and what follows for copies of that run.
namespace gpuperch {

/// As $NAME, ${NAME} or $(NAME).
[[nodiscard]] bool mentionsVariable(const QString &text, const QString &name);

/// Gives the job the variable, and its value in place of each mention that no shell would expand.
void applySweptValue(JobSpec &run, const Variable &variable);

/// "lr-0-01" for LR=0.01.
[[nodiscard]] QString suffixFor(const QList<Variable> &values);
/// Whether a sweep would have given this name to a run with these variables.
[[nodiscard]] bool isNameOfRun(const QString &name, const QString &sweep, const QList<Variable> &environment);

/// A run has its values in its command too. Where a copy changes such a variable, this changes the command with it.
[[nodiscard]] Problems followChangedValues(JobSpec &copy, const JobSpec &original);

/// The original's name, with the values that it tells replaced by those in `environment`.
[[nodiscard]] QString nameWithValues(const JobSpec &original, const QList<Variable> &environment);

} // namespace gpuperch
