#pragma once

#include "models/submit/submitflags.h"

namespace gpuperch {

/// "run-2" for "run", "run-3" for "run-2", and so on past those that are `taken`.
[[nodiscard]] QString nameOfCopy(const QString &original, const QStringList &taken);

/// Points a copy at a logs directory of its own, wherever its command and variables name the old one.
[[nodiscard]] JobSpec withFreshLogDir(const JobSpec &spec);
[[nodiscard]] JobSpec withOriginalLogDir(const JobSpec &spec);
[[nodiscard]] bool sharesLogDirWithOriginal(const JobSpec &spec);
[[nodiscard]] JobSpec withLogDirMoved(JobSpec spec, const QString &from, const QString &to);

/// A recalled job under the name of its copy, and about to get a fresh logs directory.
[[nodiscard]] SubmitLine copyOf(JobSpec recalled, const QStringList &takenNames);

} // namespace gpuperch
