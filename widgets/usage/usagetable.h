#pragma once

#include "models/usage/usagereport.h"
#include "widgets/look/rowtable.h"

namespace gpuperch {

/// The lines of a report: by date if it is grouped by day, and otherwise with the most hours first.
class UsageTable : public RowTable
{
public:
    UsageTable();

    void present(const UsageReport &report);
};

} // namespace gpuperch
