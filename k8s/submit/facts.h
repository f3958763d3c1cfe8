#pragma once

#include "models/result.h"
#include "models/submit/clusterfacts.h"

namespace gpuperch::k8s {

class ApiClient;

/// From the ConfigMap "gpuperch" of the namespace, else of kube-public, else built in.
void fetchSiteDefaults(ApiClient &client, const QString &nameSpace, QObject *owner, const Callback<SiteDefaults> &done);

void gatherFacts(ApiClient &client, const QString &nameSpace, QObject *owner, const Callback<ClusterFacts> &done);

} // namespace gpuperch::k8s
