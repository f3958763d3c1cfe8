#pragma once

#include "base/json.h"
#include "models/usage/usagereport.h"

// How a report is written down, for the window and the command line alike.

namespace gpuperch {

/// Returns "team", "owner", "model" or "day", which are part of the command line's contract.
[[nodiscard]] QString nameOf(UsageKey key);
/// Reads a list such as "team,model".
[[nodiscard]] Result<QList<UsageKey>> parseUsageKeys(const QString &text);
[[nodiscard]] QStringList keyValuesOf(const UsageLine &line, const QList<UsageKey> &keys);

/// Returns a line's keys and figures. A figure that is not known is null.
[[nodiscard]] Json usageJson(const UsageReport &report, const UsageLine &line);

/// Returns CSV in UTF-8, with no cell that a spreadsheet would take for a formula. If `contexts` is given, it has a
/// name for each report, which becomes the first column.
[[nodiscard]] QByteArray usageCsv(const QList<UsageKey> &keys, const QList<UsageReport> &reports,
                                  const QStringList &contexts = {});

/// Returns a sentence that names the periods which nobody observed, or an empty string if there are none.
[[nodiscard]] QString unobservedText(const UsageReport &report);
/// Returns a sentence about the hours that have no price although others do, or an empty string.
[[nodiscard]] QString unpricedText(const UsageReport &report);

} // namespace gpuperch
