#pragma once

#include "app/cli/output.h"
#include "models/submit/plan.h"

// The JSON fields written here are a contract (docs/command-line.md): they are only ever added to.

namespace gpuperch::cli {

void printJobList(Format format, const QList<JobPtr> &jobs, bool withNamespace);
void printJobDetails(Format format, const JobDetails &details);
/// In a table, each line ends in `verb`, such as "created".
void printEvents(Format format, const QList<JobEvent> &events);
void printObjects(Format format, const QList<CreatedObject> &objects, const QString &verb);

} // namespace gpuperch::cli
