#pragma once

#include "k8s/api/apiclient.h"
#include "k8s/jobs/records.h"
#include "k8s/submit/viewer.h"

namespace gpuperch::k8s {

struct ViewerRepair
{
    JobRef job;
    ViewerPlacement placement;
    std::optional<ViewerRecord> existing;
    std::optional<QString> sharedPrefix; ///< Empty to end sharing; nothing to leave it as it is.
    bool restarts = false;
};

/// Creates the job's viewer, or wakes and places the existing one and points it at the job's logs directory.
/// The reply is the viewer.
void repairViewer(ApiClient &client, const ViewerRepair &repair, QObject *owner, const Callback<Reply> &done);

/// Likewise, having looked up `placement` and `existing`.
void reviseViewer(ApiClient &client, const ViewerRepair &repair, QObject *owner, const Callback<Reply> &done);

} // namespace gpuperch::k8s
