#pragma once

#include "base/result.h"
#include "models/domain/clusterfacts.h"

namespace gpuperch::k8s {

class ApiReader;

/// Reads the ConfigMaps "gpuperch". Each key comes from the namespace's, else from kube-public's, else from the
/// built-in defaults.
void fetchSiteDefaults(ApiReader &reader, const QString &nameSpace, QObject *owner, const Callback<SiteDefaults> &done);

/// Returns whether a failed read still counts as an answer: the object is forbidden, or it does not exist.
[[nodiscard]] bool isForbiddenOrNotFound(const Error &error);

} // namespace gpuperch::k8s
