#pragma once

#include "base/result.h"

#include <QStringList>

namespace gpuperch {

// gpuperch.yaml, which holds the defaults for running the folder that it is in (docs/runs.md).

/// A command line that is cut at its "--".
struct RunWords
{
    QStringList flags;
    QStringList command;
};

/// Returns `given` with the defaults in `text` added where it does not say otherwise. `given.flags` are as typed, and
/// `hasName` tells whether they name the job.
[[nodiscard]] Result<RunWords> withProjectDefaults(const QString &text, const RunWords &given, bool hasName);

} // namespace gpuperch
