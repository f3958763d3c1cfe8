#pragma once

#include "k8s/api/apireader.h"
#include "k8s/objects/records.h"

namespace gpuperch::k8s {

// Owners of pods whose kind is not in the table. They are found through the pods, and their kinds are then learnt.

/// Gets the highest object above `start` that may be read and is of no kind in the table.
void fetchTopOwner(ApiReader &reader, const QString &nameSpace, const OwnerRef &start, QObject *owner,
                   const Callback<Reply> &done);

/// Gets the top owner of some pod with GPUs that `job` names. Fails if there is none.
void fetchOwnerNamed(ApiReader &reader, const JobRef &job, QObject *owner, const Callback<Reply> &done);

} // namespace gpuperch::k8s
