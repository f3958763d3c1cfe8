#pragma once

#include "app/cli/invocation.h"
#include "models/formats/flags/submitflags.h"

// What `submit` does after creating the job: forwarding its ports, and attaching to it.

namespace gpuperch::cli {

/// Fails if a local port is taken, which is better known before anything is created.
[[nodiscard]] Result<void> checkLocalPorts(Cluster &cluster, const JobSpec &spec);

/// Returns at once if the command line asks for neither port forwarding nor attaching.
[[nodiscard]] Result<void> followUp(Invocation &invocation, Cluster &cluster, const SubmitLine &line,
                                    const JobRef &job);

} // namespace gpuperch::cli
