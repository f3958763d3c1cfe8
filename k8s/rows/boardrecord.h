#pragma once

#include "k8s/api/jsonview.h"
#include "models/domain/board.h"
#include "models/rules/input/boardcommand.h"

// A board's reference names a Job, for its own TensorBoard or its viewer. Anybody else's has one of these before its
// name.

namespace gpuperch::k8s {

inline constexpr auto deploymentPrefix = "deployment/"_L1;
inline constexpr auto podPrefix = "pod/"_L1;

/// A Deployment, Job or pod, with the TensorBoard that it runs if it runs one.
struct BoardRecord
{
    QString uid;
    std::optional<Board> row;
    BoardCommand command;
    QString podSelector; ///< A Deployment's.

    [[nodiscard]] static BoardRecord decode(const JsonView &object);
    bool operator==(const BoardRecord &) const = default;
};

} // namespace gpuperch::k8s
