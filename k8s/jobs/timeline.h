#pragma once

#include "k8s/api/apiclient.h"
#include "models/jobs/jobfeed.h"

namespace gpuperch::k8s {

/// Jobs::watchEvents(): the events about a job, its pods and their claims, between its submission and its end.
void watchTimeline(ApiClient &client, const JobRef &job, QObject *owner,
                   std::function<void(const Listing<JobEvent> &)> show);

} // namespace gpuperch::k8s
