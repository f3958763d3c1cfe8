#pragma once

#include "models/domain/submitcapabilities.h"

namespace gpuperch::yarn {

class Service;

[[nodiscard]] SubmitCapabilities yarnCapabilities();

/// What YARN cannot honour, and what is wrong with the rest.
[[nodiscard]] Problems checkSpec(const JobSpec &spec);
/// What shows only once the spec and its origin have been put together.
[[nodiscard]] Problems checkService(const Service &service, const JobSpec &spec);

} // namespace gpuperch::yarn
