#pragma once

#include "base/json.h"
#include "models/domain/quotacontrol.h"

namespace gpuperch::k8s {

/// Returns the merge patch that sets `limit` to `gpus` in `object`, as long as the object stays as it is. It fails with
/// Error::Taken if the object's number is neither the one that `limit` remembers nor `gpus`.
[[nodiscard]] Result<Json> quotaPatch(const Json &object, const GpuLimit &limit, qint64 gpus);

} // namespace gpuperch::k8s
