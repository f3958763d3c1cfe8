#pragma once

#include "base/result.h"

#include <QLoggingCategory>
#include <QStringList>

namespace gpuperch {

// One category for each area. Nothing that is logged may hold a credential, a request's body or a variable's value:
// users paste these lines into bug reports.

Q_DECLARE_LOGGING_CATEGORY(lcHttp)
Q_DECLARE_LOGGING_CATEGORY(lcLogin)
Q_DECLARE_LOGGING_CATEGORY(lcCache)
Q_DECLARE_LOGGING_CATEGORY(lcSubmit)
Q_DECLARE_LOGGING_CATEGORY(lcJobs)
Q_DECLARE_LOGGING_CATEGORY(lcForward)
Q_DECLARE_LOGGING_CATEGORY(lcFiles)
Q_DECLARE_LOGGING_CATEGORY(lcStorage)
Q_DECLARE_LOGGING_CATEGORY(lcWindow)

/// Returns what may be logged of an error: its kind and HTTP status. Its words may quote a login command's output.
[[nodiscard]] QString logSummaryOf(const Error &error);

enum class LogOutput {
    Memory,                 ///< Only for recentLogLines().
    MemoryAndStandardError, ///< What --verbose asks for.
};

/// Turns the categories on; until then they cost next to nothing. Messages of other categories, such as Qt's own, go
/// where they went before, and are not kept.
void startLogging(LogOutput output);

/// Returns the most recently logged lines, oldest first. Any thread may call it.
[[nodiscard]] QStringList recentLogLines();

} // namespace gpuperch
