#pragma once

#include "base/result.h"
#include "models/domain/claim.h"

class QObject;

namespace gpuperch::k8s {

class ApiClient;

/// Deletes a claim, and succeeds only once it is gone. The cluster would keep one that a pod mounts, and destroy it
/// whenever that pod goes, so such a claim is refused and stays as it is.
void removeClaim(ApiClient &client, const Claim &claim, QObject *owner, const Callback<void> &done);

} // namespace gpuperch::k8s
