#pragma once

#include "base/json.h"
#include "k8s/api/apiclient.h"
#include "k8s/manifests/viewer.h"
#include "k8s/objects/records.h"

namespace gpuperch::k8s {

/// A request to create or correct a job's viewer, which serves its TensorBoard.
struct ViewerRepair
{
    JobRef job;
    ViewerPlacement placement;
    std::optional<ViewerRecord> existing;
    std::optional<QString> sharedPrefix; ///< An empty string ends sharing; nullopt leaves it as it is.
    bool restarts = false;
};

/// Returns the paths of the collections that may hold a job's viewer.
[[nodiscard]] QStringList viewerCollections(const JobRef &job);
/// Lists the viewers that are in viewerCollections() now.
void fetchViewers(ApiClient &client, const JobRef &job, QObject *owner,
                  const Callback<std::vector<ViewerRecord>> &done);
/// Returns the viewer of the job with this uid, or null. A job has two while one replaces the other.
[[nodiscard]] const ViewerRecord *viewerAmong(const std::vector<ViewerRecord> &viewers, const QString &jobUid);
[[nodiscard]] QString viewerPath(const JobRef &job, const ViewerRecord &viewer);

/// Ensures that the job has a viewer that is not stopped, is placed as asked and reads its logs directory. If the
/// viewer is shared, the reply holds its object.
void repairViewer(ApiClient &client, const ViewerRepair &repair, QObject *owner, const Callback<Reply> &done);

/// Looks up `placement` and `existing` in the cluster, and then does what repairViewer() does.
void reviseViewer(ApiClient &client, const ViewerRepair &repair, QObject *owner, const Callback<Reply> &done);

/// Stops the Job or Deployment at `path` that serves a TensorBoard. `isQueued` is as in ViewerRecord.
void stopServer(ApiClient &client, const QString &path, bool isJob, bool isQueued, QObject *owner,
                const Callback<Reply> &done);

} // namespace gpuperch::k8s
