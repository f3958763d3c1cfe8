#pragma once

#include "app/cli/output.h"
#include "models/feeds/nodehealthfeed.h"
#include "models/feeds/occupancy.h"
#include "models/rules/capacity/drainplan.h"
#include "models/rules/capacity/nodesummary.h"

namespace gpuperch::cli {

void printNodes(Format format, const NodeHealthFeed &feed, const Occupancy &occupancy);

/// Says on standard error whom the drain is about to affect.
void announceDrain(const DrainPlan &plan);
/// Prints a drain's result or, unless `isDrained`, its plan.
void printDrainPlan(Format format, const DrainPlan &plan, bool isDrained);

} // namespace gpuperch::cli
