#pragma once

#include "k8s/cache/cache.h"
#include "models/domain/jobfeed.h"

namespace gpuperch::k8s {

/// Implements Jobs::watchEvents(), with the events about a job, its pods and their claims from submission to end.
void watchTimeline(Cache &cache, const JobRef &job, QObject *owner,
                   std::function<void(const Listing<JobEvent> &)> show);

} // namespace gpuperch::k8s
