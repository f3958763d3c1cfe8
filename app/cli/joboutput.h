#pragma once

#include "app/cli/output.h"
#include "models/domain/plan.h"

// The JSON fields written here are a contract (docs/command-line.md): they are only ever added to.

namespace gpuperch::cli {

/// `teamHeading` is that of a first column with Job::team(); empty for none.
void printJobList(Format format, const QList<JobPtr> &jobs, const QString &teamHeading);
void printJobDetails(Format format, const JobDetails &details);
/// In a table, each line ends in `verb`, such as "created".
void printEvents(Format format, const QList<JobEvent> &events);
void printObjects(Format format, const QList<CreatedObject> &objects, const QString &verb);

} // namespace gpuperch::cli
