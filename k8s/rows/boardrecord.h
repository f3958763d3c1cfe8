#pragma once

#include "k8s/api/jsonview.h"
#include "models/domain/board.h"
#include "models/rules/input/boardcommand.h"

// A board's JobRef names a Job, for that job's own TensorBoard or its viewer. For anybody else's TensorBoard, the name
// starts with one of these prefixes.

namespace gpuperch::k8s {

inline constexpr auto deploymentPrefix = "deployment/"_L1;
inline constexpr auto podPrefix = "pod/"_L1;

/// A Deployment, Job or pod, with the TensorBoard that it runs if it runs one.
struct BoardRecord
{
    QString uid;
    std::optional<Board> row;
    BoardCommand command;
    QString podSelector; ///< Set only for a Deployment.

    [[nodiscard]] static BoardRecord decode(const JsonView &object);
    bool operator==(const BoardRecord &) const = default;
};

} // namespace gpuperch::k8s
