#pragma once

#include "k8s/jobs/records.h"
#include "k8s/submit/viewer.h"

namespace gpuperch::k8s {

class ApiClient;

struct ViewerRepair
{
    JobRef job;
    ViewerPlacement placement;
    std::optional<ViewerRecord> existing;
};

/// Creates the job's viewer, or wakes and places the existing one and points it at the job's logs directory.
void repairViewer(ApiClient &client, const ViewerRepair &repair, QObject *owner, const Callback<void> &done);

} // namespace gpuperch::k8s
