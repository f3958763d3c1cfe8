#pragma once

#include "base/result.h"
#include "models/domain/clusterfacts.h"

namespace gpuperch::k8s {

class ApiReader;

/// Implements Submitter::gatherFacts() for Kubernetes.
void gatherFacts(ApiReader &reader, const QString &nameSpace, QObject *owner, const Callback<ClusterFacts> &done);

} // namespace gpuperch::k8s
