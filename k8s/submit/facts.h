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
};

[[nodiscard]] Particulars particularsOf(const ClusterFacts &facts);
/// The claim's access mode that lets the most pods in.
[[nodiscard]] AccessMode accessModeIn(const QStringList &modeNames);

/// From the ConfigMap "gpuperch" of the namespace, else of kube-public, else built in.
void fetchSiteDefaults(ApiClient &client, const QString &nameSpace, QObject *owner, const Callback<SiteDefaults> &done);

void gatherFacts(ApiClient &client, const QString &nameSpace, QObject *owner, const Callback<ClusterFacts> &done);

} // namespace gpuperch::k8s
