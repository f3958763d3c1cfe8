#pragma once

#include "models/cluster.h"

namespace gpuperch {

struct Rerun
{
    JobRef job;
    QString name;            ///< Of the copy.
    bool isNumbered = false; ///< The name came from nameOfCopy().
    bool sharesOutput = false;
};

[[nodiscard]] JobSpec copyFor(const Rerun &rerun, const JobSpec &recalled);

/// Submits a copy of a job, changed in nothing but its name and where it writes. A question about that fails it
/// with Field::Output.
void runAgain(Submitter &submitter, const Rerun &rerun, QObject *owner, const Callback<Receipt> &done);

} // namespace gpuperch
