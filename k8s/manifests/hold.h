#pragma once
#include "base/json.h"

// A job that needs other objects is created held: suspended, in no real queue, and labelled as incomplete. It is
// released once they all exist, so a client that dies in between leaves nothing that runs.

namespace gpuperch::k8s {

[[nodiscard]] bool canBeHeld(const Json &object);
/// Returns `job` in its held form. `request` identifies the submission, so that a later attempt at it can take over.
/// `admitted` is `job` as the server would have stored it, if that is known.
[[nodiscard]] Json held(Json job, const QString &request, const Json &admitted);
/// Returns the merge patch that undoes held().
[[nodiscard]] Json releaseOf(const Json &job, const Json &admitted);

/// Returns the request that is recorded in an object's annotation::submission.
[[nodiscard]] QString requestOf(const Json &object);

} // namespace gpuperch::k8s
