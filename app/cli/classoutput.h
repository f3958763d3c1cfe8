#pragma once

#include "app/cli/output.h"
#include "models/operations/endclass.h"
#include "models/operations/enrol.h"

namespace gpuperch::cli {

void printAdmissions(Format format, const QString &className, const QList<Admission> &admissions);
void printStandings(Format format, const QList<Standing> &standings);
void printEnding(Format format, const ClassEnding &ending);

} // namespace gpuperch::cli
