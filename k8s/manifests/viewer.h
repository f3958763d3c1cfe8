#pragma once

#include "base/json.h"
#include "base/result.h"
#include "models/domain/clusterfacts.h"

#include <chrono>

// The viewer serves a job's TensorBoard (docs/tensorboard.md gives each rule's reason). It is a Job, which can end by
// itself, unless it is shared; then it is a Deployment. Either is made from the job's object alone, so any computer
// can recreate or move it later.

namespace gpuperch::k8s {

/// Where a job keeps its logs, in terms of its pod template.
struct LogMount
{
    QString logDir; ///< Absolute and clean, or a bucket's URL.
    Json container = Json::object();
    Json mount = Json::object();  ///< Empty for a bucket.
    Json volume = Json::object(); ///< Empty for a bucket.

    [[nodiscard]] QString claimName() const;
};

/// Where a viewer's pod may be scheduled. The trainer is the pod of the job itself.
struct ViewerPlacement
{
    enum Kind {
        BesideTrainer, ///< On the trainer's node. It waits for that pod, so is never a claim's first consumer.
        AfterTrainer,  ///< On any node, but only once the trainer's pod has one.
        Anywhere,
        OnNode,       ///< On the node of a trainer that has gone.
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
    ClusterFacts facts;
};

[[nodiscard]] bool outlivesPod(const Json &volume);
/// Finds the mount that holds `logDir`. Fails unless that is in a bucket, or on a volume that outlives the pod.
[[nodiscard]] Result<LogMount> logMountOf(const Json &job, const QString &logDir);

/// Returns the labels by which a viewer finds the pods of `job`.
[[nodiscard]] Json trainerLabels(const Json &job);

// These return the name of a job's viewer as a Deployment, and as a Job.
[[nodiscard]] QString viewerName(const QString &jobName);
[[nodiscard]] QString viewerJobName(const QString &jobName);
/// Returns the TensorBoard container, for the viewer or as a sidecar.
[[nodiscard]] Json viewerContainer(const LogMount &logs, const QString &image);
/// Returns the viewer as a Job. `job` owns it, if `job` already has a uid.
[[nodiscard]] Json viewerFor(const Json &job, const LogMount &logs, const ViewerSetup &setup);
/// Returns the viewer as a Deployment that can be reached from outside its pod, under `prefix`. `job` owns it, if `job`
/// already has a uid.
[[nodiscard]] Json sharedViewerFor(const Json &job, const LogMount &logs, const ViewerSetup &setup,
                                   const QString &prefix);
/// Returns the Service whose address tells a viewer that its job still runs; empty if `viewer` is any other object.
[[nodiscard]] Json trainingServiceOf(const Json &viewer);
/// Makes a Job whose first container runs TensorBoard end once that has been idle, and never keep a node.
void endWhenIdle(Json &server, std::chrono::seconds idleTime, const QString &trainingService = {});
/// Returns the site's `viewerIdle`, or the default if that cannot be read.
[[nodiscard]] std::chrono::seconds viewerIdleTime(const SiteDefaults &site);

/// Returns the fields of a job's pod spec that another pod needs to read its files and reach its node and registry.
[[nodiscard]] Json inheritedFrom(const Json &podSpec);

} // namespace gpuperch::k8s
