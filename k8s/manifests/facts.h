#pragma once

#include "base/result.h"
#include "models/domain/clusterfacts.h"

namespace gpuperch::k8s {

/// ClusterFacts::backendFacts.
struct KubeFacts
{
    QStringList apiGroups;
    QStringList workloadKinds; ///< Those of the operators that are installed.
    QString project;           ///< Run:ai's or KAI's, if the namespace is one's.
    std::optional<QStringList> podPriorities;
    QHash<QString, QString> claimRequests; ///< See Manifests::request, as with the next. By the claim's name.
    QStringList unfinishedRequests;
};

[[nodiscard]] KubeFacts kubeFactsOf(const ClusterFacts &facts);
/// Without the claims that an interrupted submission made for `spec`, which completing it takes over.
[[nodiscard]] ClusterFacts withoutLeftovers(ClusterFacts facts, const JobSpec &spec);
/// The claim's access mode that lets the most pods in.
[[nodiscard]] AccessMode accessModeIn(const QStringList &modeNames);

} // namespace gpuperch::k8s
