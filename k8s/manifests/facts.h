#pragma once

#include "base/result.h"
#include "models/domain/clusterfacts.h"

namespace gpuperch::k8s {

/// What ClusterFacts::backendFacts holds for Kubernetes.
struct KubeFacts
{
    QStringList apiGroups;
    QStringList workloadKinds; ///< The kinds of the operators that are installed.
    QString project;           ///< The namespace's Run:ai or KAI project, if it has one.
    std::optional<QStringList> podPriorities;
    QHash<QString, QString> claimRequests; ///< The Manifests::request that made each claim, by the claim's name.
    QStringList unfinishedRequests;        ///< The Manifests::request of each job that is still held.
};

[[nodiscard]] KubeFacts kubeFactsOf(const ClusterFacts &facts);
/// Returns `facts` without the claims that an interrupted submission made for `spec`, since completing it reuses them.
[[nodiscard]] ClusterFacts withoutLeftovers(ClusterFacts facts, const JobSpec &spec);
/// Returns the access mode among `modeNames` that admits the most pods.
[[nodiscard]] AccessMode accessModeIn(const QStringList &modeNames);

} // namespace gpuperch::k8s
