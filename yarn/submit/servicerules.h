#pragma once

#include "models/domain/submitcapabilities.h"

namespace gpuperch::yarn {

class Service;

[[nodiscard]] SubmitCapabilities yarnCapabilities();

/// Returns the settings that YARN cannot honour, and the problems with the rest.
[[nodiscard]] Problems checkSpec(const JobSpec &spec);
/// Returns the problems that show only once the spec has been merged with its origin.
[[nodiscard]] Problems checkService(const Service &service, const JobSpec &spec);

} // namespace gpuperch::yarn
