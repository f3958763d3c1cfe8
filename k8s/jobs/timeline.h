#pragma once

#include "k8s/cache/cache.h"
#include "models/domain/jobfeed.h"

namespace gpuperch::k8s {

/// Jobs::watchEvents(): the events about a job, its pods and their claims, between its submission and its end.
void watchTimeline(Cache &cache, const JobRef &job, QObject *owner,
                   std::function<void(const Listing<JobEvent> &)> show);

} // namespace gpuperch::k8s
