#pragma once

#include "models/result.h"
#include "models/submit/jobspec.h"

#include <QCommandLineOption>

class QCommandLineParser;

namespace gpuperch {

// The flags of `gpuperch submit`, from one table: parsing, help, export and error messages cannot drift apart.

[[nodiscard]] QList<QCommandLineOption> submitOptions();

/// Reads a parser that was given submitOptions(). `words` are those after "--". Only the flags' notation is judged
/// here; their values are validate()'s business.
[[nodiscard]] Result<JobSpec> specFromFlags(const QCommandLineParser &parser, const QStringList &names,
                                            const QStringList &words);

/// Reads what would follow "gpuperch submit" in a shell. The namespace is left empty.
[[nodiscard]] Result<JobSpec> specFromText(const QString &arguments);

/// A command that gives `spec` again, over several lines.
[[nodiscard]] QString commandFor(const JobSpec &spec);

/// The flag that sets `field`, such as "--memory"; empty if there is none.
[[nodiscard]] QString flagFor(Field field);

} // namespace gpuperch
