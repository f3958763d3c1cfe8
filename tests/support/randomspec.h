#pragma once

#include "models/domain/jobspec.h"

namespace gpuperch::test {

class Random;

/// A valid state of the wizard, without a namespace, and with awkward text wherever any text is allowed.
[[nodiscard]] JobSpec randomSpec(Random &random);

} // namespace gpuperch::test
