#pragma once

#include "models/domain/job.h"
#include "models/domain/nodefit.h"

namespace gpuperch {

/// Explains why no node takes a pod. Returns nullopt if one seems to, since the cause is then not modelled or not
/// known.
[[nodiscard]] std::optional<Progress> explainPlacement(const PodNeeds &needs, const QList<Node> &nodes);

[[nodiscard]] Remedy toleratingRemedy(const Taint &taint);

} // namespace gpuperch
