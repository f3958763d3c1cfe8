#pragma once

#include "models/domain/job.h"
#include "models/domain/nodefit.h"

namespace gpuperch {

/// Why no node takes a pod. Nothing if one seems to, since the cause then lies in what is not modelled or not known.
[[nodiscard]] std::optional<Progress> explainPlacement(const PodNeeds &needs, const QList<Node> &nodes);

[[nodiscard]] Remedy toleratingRemedy(const Taint &taint);

} // namespace gpuperch
