#pragma once

#include "base/json.h"
#include "base/result.h"

#include <chrono>

// The viewer serves a job's TensorBoard (docs/tensorboard.md gives each rule's reason). It is a Job, which can end by
// itself, unless it is shared; then it is a Deployment. Either is made from the job's object alone, so any computer
// can recreate or move it later.

namespace gpuperch {
struct SiteDefaults;
}

namespace gpuperch::k8s {

/// Where a job keeps its logs, in terms of its pod template.
struct LogMount
{
    QString logDir; ///< Absolute and clean, or a bucket's URL.
    Json container = Json::object();
    Json mount = Json::object(); ///< Empty for a bucket, as is the next.
    Json volume = Json::object();

    [[nodiscard]] QString claimName() const;
};

struct ViewerPlacement
{
    enum Kind {
        BesideTrainer, ///< Waits for the trainer's pod, and so is never a claim's first consumer.
        AfterTrainer,  ///< Likewise, but on any node.
        Anywhere,
        OnNode,       ///< That of a trainer that has gone.
        BesideHolder, ///< On the node where another pod has the claim.
    };

    Kind kind = BesideTrainer;
    QString node;
};

struct ViewerSetup
{
    QString image;
    ViewerPlacement placement;
    std::chrono::seconds idleTime{};
    bool isQueued = false; ///< The job's time limit has not begun to run.
    QString tag;           ///< Tells its Service from that of an earlier viewer, which may not have gone yet.
};

[[nodiscard]] bool outlivesPod(const Json &volume);
/// Fails unless `logDir` lies in a bucket, or on a volume that outlives the pod.
[[nodiscard]] Result<LogMount> logMountOf(const Json &job, const QString &logDir);

/// Those by which a viewer finds the pods of `job`.
[[nodiscard]] Json trainerLabels(const Json &job);

/// As a Deployment, and with the next as a Job.
[[nodiscard]] QString viewerName(const QString &jobName);
[[nodiscard]] QString viewerJobName(const QString &jobName);
/// TensorBoard as a container, for the viewer or as a sidecar.
[[nodiscard]] Json viewerContainer(const LogMount &logs, const QString &image);
/// Owned by `job` if that already has a uid, as is the next.
[[nodiscard]] Json viewerFor(const Json &job, const LogMount &logs, const ViewerSetup &setup);
/// It can be reached from outside its pod, under `prefix`.
[[nodiscard]] Json sharedViewerFor(const Json &job, const LogMount &logs, const ViewerSetup &setup,
                                   const QString &prefix);
/// The Service whose address tells a viewer that its job still runs. Empty for any other object.
[[nodiscard]] Json trainingServiceOf(const Json &viewer);
/// Has a Job whose first container runs TensorBoard end once that has been idle, and never keep a node.
void endWhenIdle(Json &server, std::chrono::seconds idleTime, const QString &trainingService = {});
/// The site's `viewerIdle`, or the default if that cannot be read.
[[nodiscard]] std::chrono::seconds viewerIdleTime(const SiteDefaults &site);

/// What a pod needs of a job's in order to read its files and reach its node and registry, as fields of a pod's spec.
[[nodiscard]] Json inheritedFrom(const Json &podSpec);

} // namespace gpuperch::k8s
