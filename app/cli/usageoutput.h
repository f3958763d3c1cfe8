#pragma once

#include "app/cli/invocation.h"
#include "models/usage/usagereport.h"

namespace gpuperch::cli {

/// Prints the reports as the flags ask, and on standard error what they lack. A fault in one sets the exit status to 1.
/// `contexts` is empty, or has a name for each report.
void printUsage(Invocation &invocation, const QList<UsageKey> &keys, const QList<UsageReport> &reports,
                const QStringList &contexts);

} // namespace gpuperch::cli
