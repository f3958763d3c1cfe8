#pragma once

#include "base/result.h"
#include "models/domain/clusterfacts.h"

namespace gpuperch::k8s {

class ApiReader;

/// From the ConfigMap "gpuperch" of the namespace, else of kube-public, else built in.
void fetchSiteDefaults(ApiReader &reader, const QString &nameSpace, QObject *owner, const Callback<SiteDefaults> &done);

/// Whether a failed read is an answer all the same: the user may not see it, or it is not there.
[[nodiscard]] bool isAnswer(const Error &error);

} // namespace gpuperch::k8s
