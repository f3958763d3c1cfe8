#pragma once

#include "base/json.h"
#include "k8s/api/apiclient.h"

namespace gpuperch::k8s {

/// Frees the claims of a job that has just been created from the viewers of other jobs, where nothing else keeps
/// those claims on a node. It gives a sentence for each viewer. One that it may not change ends in its own time.
void makeWayFor(ApiClient &client, const Json &job, QObject *owner,
                const std::function<void(const QStringList &notes)> &done);

} // namespace gpuperch::k8s
