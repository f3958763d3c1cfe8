#pragma once

#include "models/domain/remoteprocess.h"

namespace gpuperch::cli {

/// Connects this program's standard streams to those of `process`, until `process` is destroyed.
void joinStreams(RemoteProcess *process, Execution::Input input);

} // namespace gpuperch::cli
