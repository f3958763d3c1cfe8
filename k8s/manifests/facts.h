#pragma once

#include "base/json.h"
#include "base/result.h"
#include "base/text.h"
#include "k8s/objects/queuerecords.h"
#include "models/domain/clusterfacts.h"

namespace gpuperch::k8s {

inline constexpr auto coschedulingGroup = "scheduling.x-k8s.io"_L1;

/// The specs of two trial pods as the cluster's admission left them. One is null if its trial failed.
struct AdmittedPods
{
    Json plain;
    Json withGpu;
};

/// What ClusterFacts::backendFacts holds for Kubernetes.
struct KubeFacts
{
    QStringList apiGroups;
    QStringList workloadKinds; ///< The kinds of the operators that are installed.
    QString project;           ///< The namespace's Run:ai or KAI project, if it has one.
    std::optional<QStringList> podPriorities;
    QHash<QString, QString> claimRequests;  ///< The Manifests::request that made each claim, by the claim's name.
    QStringList unfinishedRequests;         ///< The Manifests::request of whatever is labelled as incomplete.
    QHash<QString, QString> apiVersions;    ///< The preferred one of each of `apiGroups`.
    std::optional<QStringList> kueueQueues; ///< The namespace's LocalQueues.
    std::optional<QStringList> kaiQueues;
    QStringList podGroupApis;  ///< Those of Volcano and coscheduling in which the user may create PodGroups.
    QStringList deviceClasses; ///< DRA's classes of GPUs.
    QString onlyDeviceClass;   ///< Set if the nodes offer GPUs only through this class.
    QList<Json> limits;        ///< The items of the namespace's LimitRanges.
    AdmittedPods admitted;

    /// Returns whether Kueue puts the namespace's jobs in a queue even if they name none.
    [[nodiscard]] bool hasDefaultQueue() const { return kueueQueues && kueueQueues->contains(u"default"); }
};

[[nodiscard]] KubeFacts kubeFactsOf(const ClusterFacts &facts);
/// Returns `facts` without the claims that an interrupted submission made for `spec`, since completing it reuses them.
[[nodiscard]] ClusterFacts withoutLeftovers(ClusterFacts facts, const JobSpec &spec);
/// Returns the access mode among `modeNames` that admits the most pods.
[[nodiscard]] AccessMode accessModeIn(const QStringList &modeNames);

} // namespace gpuperch::k8s
