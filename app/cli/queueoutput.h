#pragma once

#include "app/cli/output.h"
#include "models/feeds/occupancy.h"

namespace gpuperch::cli {

void printQueues(Format format, const Occupancy &occupancy);

} // namespace gpuperch::cli
