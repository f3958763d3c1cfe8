#pragma once

#include "base/json.h"
#include "k8s/api/apiclient.h"
#include "k8s/manifests/viewer.h"
#include "k8s/objects/records.h"

namespace gpuperch::k8s {

struct ViewerRepair
{
    JobRef job;
    ViewerPlacement placement;
    std::optional<ViewerRecord> existing;
    std::optional<QString> sharedPrefix; ///< Empty to end sharing; nothing to leave it as it is.
    bool restarts = false;
};

/// The collections that may hold a job's viewer, and with the next what is in them now.
[[nodiscard]] QStringList viewerCollections(const JobRef &job);
void fetchViewers(ApiClient &client, const JobRef &job, QObject *owner,
                  const Callback<std::vector<ViewerRecord>> &done);
/// The one that serves the job with this uid, or null. There are two while one replaces the other.
[[nodiscard]] const ViewerRecord *viewerAmong(const std::vector<ViewerRecord> &viewers, const QString &jobUid);
[[nodiscard]] QString viewerPath(const JobRef &job, const ViewerRecord &viewer);
/// Stops a Job, or else a Deployment.
[[nodiscard]] Json stopPatchFor(bool isJob);

/// Gives the job a viewer that is awake, placed and pointed at its logs directory. The reply is the viewer if that is
/// shared.
void repairViewer(ApiClient &client, const ViewerRepair &repair, QObject *owner, const Callback<Reply> &done);

/// Likewise, having looked up `placement` and `existing`.
void reviseViewer(ApiClient &client, const ViewerRepair &repair, QObject *owner, const Callback<Reply> &done);

} // namespace gpuperch::k8s
