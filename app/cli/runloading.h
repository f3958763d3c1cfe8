#pragma once

#include "app/cli/invocation.h"
#include "models/results/resultsreader.h"

namespace gpuperch::cli {

/// Reads the runs of the connection's namespace.
[[nodiscard]] Result<Results> loadResults(Invocation &invocation, const Connection &connection, ResultsQuery query);
/// Reads the one run that `name` means.
[[nodiscard]] Result<Run> loadRun(Invocation &invocation, const Connection &connection, const QString &name,
                                  bool readsCurves = false);
/// Reports what could not be read, and fails if there is any such thing.
[[nodiscard]] Result<void> reportTroubles(const Results &results);

} // namespace gpuperch::cli
