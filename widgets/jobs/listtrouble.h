#pragma once

#include "widgets/look/notice.h"

namespace gpuperch {

class Workspace;

/// Returns what to say above the job list about rows that are missing or out of date; it is empty if all is well.
[[nodiscard]] Notice::Content listTroubleOf(Workspace &workspace);

} // namespace gpuperch
