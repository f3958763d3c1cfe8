#pragma once

#include "app/cli/eachcluster.h"
#include "models/domain/plan.h"

// The JSON fields written here are a contract (docs/command-line.md): they are only ever added to.

namespace gpuperch::cli {

/// `teamHeading` is the heading of a first column that shows Job::team(). If it is empty, there is no such column.
/// Only the form that `format` needs is filled in.
[[nodiscard]] Printout jobList(Format format, const QList<JobPtr> &jobs, const QString &teamHeading);
void printJobDetails(Format format, const JobDetails &details);
void printEvents(Format format, const QList<JobEvent> &events);
/// In table format, each line ends in `verb`, such as "created".
void printObjects(Format format, const QList<CreatedObject> &objects, const QString &verb);

} // namespace gpuperch::cli
