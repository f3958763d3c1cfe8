#pragma once

#include "models/rules/capacity/nodehealth.h"

namespace gpuperch {

/// Returns the problems that a node's own object shows: its conditions, and GPUs that it does not offer.
[[nodiscard]] QList<NodeProblem> problemsReportedBy(const NodeState &state, qint64 now);

/// Returns whether the node offers accelerators, or has a label that says that it should.
[[nodiscard]] bool isGpuNode(const Node &node);

/// Returns when the node last became ready; 0 if it is not ready, or does not say.
[[nodiscard]] qint64 readySince(const NodeState &state);

} // namespace gpuperch
