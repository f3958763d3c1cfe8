#pragma once

#include "models/domain/remoteprocess.h"

namespace gpuperch::cli {

/// Ties this program's standard streams to those of `process`, until that is destroyed.
void joinStreams(RemoteProcess *process, Execution::Input input);

} // namespace gpuperch::cli
