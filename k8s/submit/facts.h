#pragma once

#include "models/result.h"
#include "models/submit/clusterfacts.h"

namespace gpuperch::k8s {

class ApiClient;

/// ClusterFacts::particulars.
struct Particulars
{
    QStringList apiGroups;
    QStringList workloadKinds; ///< Those of the operators that are installed.
    QString project;           ///< Run:ai's or KAI's, if the namespace is one's.
    std::optional<QStringList> podPriorities;
    QHash<QString, QString> claimRequests; ///< See Manifests::request, as with the next. By the claim's name.
    QStringList unfinishedRequests;
};

[[nodiscard]] Particulars particularsOf(const ClusterFacts &facts);
/// Without the claims that an interrupted submission made for `spec`, which completing it takes over.
[[nodiscard]] ClusterFacts withoutLeftovers(ClusterFacts facts, const JobSpec &spec);
/// The claim's access mode that lets the most pods in.
[[nodiscard]] AccessMode accessModeIn(const QStringList &modeNames);

/// From the ConfigMap "gpuperch" of the namespace, else of kube-public, else built in.
void fetchSiteDefaults(ApiClient &client, const QString &nameSpace, QObject *owner, const Callback<SiteDefaults> &done);

void gatherFacts(ApiClient &client, const QString &nameSpace, QObject *owner, const Callback<ClusterFacts> &done);

} // namespace gpuperch::k8s
