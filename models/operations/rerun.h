#pragma once

#include "models/operations/submit.h"

namespace gpuperch {

/// A job that is to run again, changed in nothing but its name and where it writes.
struct Rerun
{
    JobPtr job;
    std::optional<QString> name;  ///< Without one, the copy is named after the original.
    bool isNameSuggested = false; ///< The name came from nameOfCopy(), so a number at its end is ours.
    bool sharesOutput = false;
    std::optional<Code>
        edited; ///< For a run, the folder and the includes whose present state takes the place of its code.
    QStringList avoidedNodes;
};

/// Reports the request that runAgain() submits.
void prepareRerun(Cluster &cluster, const Rerun &rerun, QObject *owner, const Callback<SubmitRequest> &done);

/// Submits the copy. If planning has a question about the copy's output, this fails with Field::Output.
void runAgain(const std::shared_ptr<Cluster> &cluster, const Rerun &rerun, QObject *owner,
              const Callback<SubmitResult> &done, const WaitHandler &onProgress = {});

} // namespace gpuperch
