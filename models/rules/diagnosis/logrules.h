#pragma once

#include "models/domain/job.h"

namespace gpuperch {

/// What the end of a failed program's log says.
struct LogFinding
{
    Reason reason = Reason::None; ///< None if it names no cause that is known.
    QString message;
    Remedy remedy;
    QString excerpt;
};

[[nodiscard]] LogFinding readFailureLog(const QByteArray &tail);

} // namespace gpuperch
