#pragma once

#include "base/json.h"
#include "k8s/api/apiclient.h"

namespace gpuperch::k8s {

/// Frees the claims of a job that has just been created from the viewers of other jobs, where nothing else keeps those
/// claims on a node. It passes `done` a note for each viewer. A viewer that the user may not change is left to end by
/// itself.
void makeWayFor(ApiClient &client, const Json &job, QObject *owner,
                const std::function<void(const QStringList &notes)> &done);

} // namespace gpuperch::k8s
