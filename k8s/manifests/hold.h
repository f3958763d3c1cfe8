#pragma once
#include "base/json.h"

// A job that needs other objects is created held: suspended, in no queue, and labelled as incomplete. It is released
// once they all exist, so a client that dies in between leaves nothing that runs.

namespace gpuperch::k8s {

[[nodiscard]] bool canBeHeld(const Json &object);
/// `request` identifies the submission, so that the same one can take over later.
[[nodiscard]] Json held(Json job, const QString &request);
/// The merge patch that undoes held(). `admitted` is `job` as the server would have stored it, if that is known.
[[nodiscard]] Json releaseOf(const Json &job, const Json &admitted);

/// The request in an object's mark; see annotation::submission.
[[nodiscard]] QString requestOf(const Json &object);

} // namespace gpuperch::k8s
