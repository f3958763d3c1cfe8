#pragma once

#include "models/domain/plan.h"

#include <QMap>

// How a sweep's values get into a run's name and command, and what follows for copies of that run.
namespace gpuperch {

/// Returns whether `text` contains $NAME, ${NAME} or $(NAME).
[[nodiscard]] bool mentionsVariable(const QString &text, const QString &name);

/// Sets the variable in `run`, and puts its value in place of each mention that no shell would expand.
void applySweptValue(JobSpec &run, const Variable &variable);

/// Returns a command for people to read, with the values in place of the variables that its shell will expand.
[[nodiscard]] QStringList withVariablesShown(QStringList words, const QMap<QString, QString> &variables);

/// Returns the suffix of a run's name, such as "lr-0-01" for LR=0.01.
[[nodiscard]] QString suffixFor(const QList<Variable> &values);
/// Returns whether a sweep would have given this name to a run with these variables.
[[nodiscard]] bool isNameOfRun(const QString &name, const QString &sweep, const QList<Variable> &environment);

/// Updates a copy's command where the copy changes a swept variable, since a run has its values in its command too.
[[nodiscard]] Problems followChangedValues(JobSpec &copy, const JobSpec &original);

/// Returns the original's name, with the variable values in it replaced by those in `environment`.
[[nodiscard]] QString nameWithValues(const JobSpec &original, const QList<Variable> &environment);

} // namespace gpuperch
