#pragma once

#include "k8s/submit/viewer.h"
#include "models/submit/clusterfacts.h"
#include "models/submit/plan.h"

namespace gpuperch::k8s {

/// A Plan's payload.
struct Manifests
{
    JobRef ref;
    QList<QJsonObject> claims;
    QJsonObject job;
    /// Makes the viewer for the Job as planned, or as created; null if there is none.
    std::function<QJsonObject(const QJsonObject &job)> viewerFor;
};

/// Pure: with default `facts` it needs no cluster, and warns of what it had to assume.
[[nodiscard]] Plan planJob(const JobSpec &spec, const ClusterFacts &facts);

} // namespace gpuperch::k8s
