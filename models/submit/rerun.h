#pragma once

#include "models/cluster.h"

namespace gpuperch {

struct Rerun
{
    JobRef job;
    QString name; ///< Of the copy.
    bool hasFreshLogs = true;
};

/// Submits a copy of a job, changed in nothing else.
void runAgain(Submitter &submitter, const Rerun &rerun, QObject *owner, const Callback<Receipt> &done);

} // namespace gpuperch
